"""Checks each cohort against its files, and works out what its rules depend on."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.context import Context, Needs
from methvar.analyses.settings import StudySettings
from methvar.cohort import cell_types
from methvar.cohort.command import command_files
from methvar.cohort.origin import LOCAL_SOURCES, Origin
from methvar.cohort.settings import (
    AnnotationFiles,
    CellTypes,
    CheckedCohort,
    CohortSettings,
    SimulatedSize,
)
from methvar.cohort.simulated import SimulatedCohort
from methvar.cohort.wiring import Wiring
from methvar.digests import fingerprint, once
from methvar.errors import InputError, Problems, listing, placed
from methvar.io.annotation.load import check_annotation, own_files
from methvar.io.annotation.own import open_own
from methvar.io.formats import r_data
from methvar.io.formats.opening import require_file
from methvar.io.geo.series import check_samples
from methvar.io.matrix.layout import read_layout
from methvar.io.sheet import Sheet
from methvar.workflow.study.groups import check_sizes, unknown_labels
from methvar.workflow.study.sequencing import (
    check_sequencing,
    check_sequencing_keys,
    with_sequencing_defaults,
)

SOURCES = (*LOCAL_SOURCES, "geo", "simulated")
_MAY_BE_FOLDERS = ("betas", "m_values", "bismark")
_NOT_FOR_THE_STORE = ("patient", "sex", "batches", "expect")


def check_cohorts(context: Context, needs: Needs, problems: Problems) -> None:
    """Fills the context's wiring, and its sheets as comparisons will see them."""
    study, sheets = context.study, context.sheets
    for name, given in study.cohorts.items():
        with problems.at(f"cohorts.{name}"):
            cohort = CheckedCohort.of(study, given)
            _check_keys(cohort)
            if cohort.simulated:
                sheet, wiring = _check_simulated(name, cohort, cohort.simulated, study)
            else:
                sheet, wiring = _check_real(name, _with_needs(name, cohort, study, needs), context)
            for column in (cohort.patient, cohort.sex, *(cohort.batches or ())):
                if column is not None:
                    sheet.levels(column)
            sheets[name], context.wiring[name] = sheet, wiring
    r_data.forget()  # or Snakemake would hold it while the jobs run
    plain = dict(sheets)
    for name, sheet in plain.items():
        if settings := study.cohorts[name].cell_types:
            del sheets[name]
            with problems.at(f"cohorts.{name}.cell_types"):
                if types := _cell_types(name, settings, context, plain):
                    sheets[name] = _with_stand_in_fractions(sheet, types)


def _check_keys(cohort: CheckedCohort) -> None:
    sources = cohort.given(*SOURCES)
    if len(sources) != 1:
        raise InputError(f"give exactly one of {listing(SOURCES)}; it has {listing(sources)}.")
    if not cohort.geo and (stray := cohort.given("geo_file", "geo_platform")):
        raise InputError(f"{listing(stray)} goes with `geo`. Remove it.")
    check_sequencing_keys(cohort)
    if cohort.filters.masks and not (cohort.annotation and cohort.annotation.masks):
        raise InputError(
            "filters.masks: list the files of probes under `annotation: {masks: ...}`."
        )


def _check_simulated(
    name: str, cohort: CheckedCohort, size: SimulatedSize, study: StudySettings
) -> tuple[Sheet, Wiring]:
    fixed = ("samples", "annotation", "normalise", "command", "rename", "recode", "exclude")
    if given := cohort.given(*fixed, "labels", "column_types"):
        raise InputError(f"a simulated cohort makes its own files. Remove {listing(given)}.")
    folder = Path(study.outdir) / "simulated" / name
    files = [folder / file for file in ("betas.tsv.gz", "samples.tsv", "annotation.tsv", "tss.tsv")]
    betas, samples, probes, tss = map(str, files)
    annotation = AnnotationFiles(probes=(probes,), tss=tss)
    cohort = cohort.but(betas=betas, samples=samples, annotation=annotation)
    table = SimulatedCohort(**size.dump(), seed=study.seed).sheet
    sheet = Sheet(table.astype("str").sort_index(), "the simulated sheet")
    check_sizes(cohort, sheet)
    return sheet, Wiring(cohort.without(*_NOT_FOR_THE_STORE), files, len(table))


def _with_needs(
    name: str, cohort: CheckedCohort, study: StudySettings, needs: Needs
) -> CheckedCohort:
    """What its analyses ask of the annotation, and what the cohorts mapped to it do."""
    wanted: set[Any] = set(needs.get(name, ()))
    for other, mapped in study.cohorts.items():
        if mapped.map_to == name:
            has_own = mapped.annotation and mapped.annotation.tss
            wanted |= {"positions"} | (set() if has_own else needs.get(other, set()) & {"tss"})
    is_known = cohort.given("platform", "geo", "idat")
    wants_all = bool(cohort.annotation or ("all" in wanted and is_known))
    return cohort.but(
        full_annotation=wants_all and not own_files(cohort.get("annotation", {})),
        analysis_needs=tuple(sorted(wanted - {"all"})),
    )


def _check_real(name: str, cohort: CheckedCohort, context: Context) -> tuple[Sheet, Wiring]:
    annotation = cohort.get("annotation", {})
    paths = {key: Path(getattr(cohort, key)) for key in cohort.given(*LOCAL_SOURCES, "cache")}
    by_sample = [key for key in _MAY_BE_FOLDERS if key in paths and paths[key].is_dir()]
    matrices = [path for key, path in paths.items() if key not in ("idat", "cache", *by_sample)]
    types = cohort.cell_types or CellTypes()
    sheets = [Path(cohort.samples)] if cohort.samples else []
    references = [Path(file) for file in (types.reference, types.sites) if file]
    files = [*matrices, *sheets, *own_files(annotation), *references]
    for file in [*files, *paths.values()]:
        context.keep_apart_from_results(file)
    for file in files:
        require_file(file)

    needs = set(cohort.analysis_needs)
    if cohort.bismark:
        cohort = with_sequencing_defaults(cohort, has_reads="bismark" in by_sample)
        cohort = cohort.without("analysis_needs")
    elif needs:
        # Only what the user's files lack, so that a new analysis does not rebuild the store.
        with placed("annotation"):
            cohort = cohort.but(analysis_needs=tuple(sorted(needs - open_own(annotation).gives)))
    origin = Origin(cohort.without(*_NOT_FOR_THE_STORE))
    _check_groups(cohort, origin)
    sheet = origin.sheet
    _check_steps(origin)
    for platform in origin.platforms:
        with placed("annotation"):
            check_annotation(annotation, platform, origin.needs(platform))
    scripts = []
    if cohort.command is not None:
        with placed("command"):
            scripts = command_files(cohort["command"])
    elif origin.series:
        check_samples(origin.series, list(sheet.table.index))
    elif cohort.bismark:
        check_sequencing(name, origin, "tss" in needs, context)
        files += origin.coverage_files.values()
    elif by_sample:
        matrices = read_layout(origin.path, origin.unedited, origin.source).files
        files += matrices
    elif matrices:
        # To find its samples, an R file or text with samples in rows is read to its end.
        once(
            origin.path,
            lambda: read_layout(origin.path, origin.unedited, origin.source).separator,
            topic=f", the layout for {name}",
            given=fingerprint([], list(origin.unedited.table.index), origin.source),
        )

    # The sheet may come from GEO or the IDAT folder, so its cells are digested and not its file.
    cells, ids = sheet.table.to_csv(), (list(sheet.table.index), origin.idats)
    heads = (
        [values.start for values in origin.series.values if values.start] if origin.series else []
    )
    wiring = Wiring(origin.settings, files, len(sheet.table), fingerprint([*files, *heads], cells))
    measured = [*matrices, *heads, *scripts, *own_files(wiring.measure_settings["annotation"])]
    measured += [file for pair in origin.idats.values() for file in pair]
    steps = [origin.steps(platform) for platform in origin.platforms]
    return sheet, replace(
        wiring,
        samples_digest=fingerprint(heads, ids),
        measure_digest=fingerprint(measured, ids, cohort.command is not None and cells),
        is_raw=origin.source == "idat" or cohort.command is not None or any(steps),
        downloads=bool(cohort.geo) or any(p and origin.needs(p) for p in origin.platforms),
        purified=_other_purified_cohort(name, cohort),
        map_to=cohort.map_to,
        series_title=origin.series.title if origin.series else "",
    )


def _check_groups(cohort: CheckedCohort, origin: Origin) -> None:
    """A series' empty table is reported along with its labels, so that one edit mends both."""
    sheet = origin.edited
    try:
        if cohort.labels == "unknown":
            raise unknown_labels(cohort, sheet)
        check_sizes(cohort, sheet)
    except InputError as about_groups:
        try:
            _ = origin.series
        except InputError as about_values:
            raise InputError(*about_groups.args, *about_values.args) from None
        raise


def _check_steps(origin: Origin) -> None:
    asked = set(origin.settings.get("normalise", ()))
    needs_idats = sorted(asked & {"noob", "swan"})
    if needs_idats and (origin.source != "idat" or "command" in origin.settings):
        raise InputError(
            f"normalise: {listing(needs_idats)} needs the control probes in IDAT files, and cannot "
            "follow a `command`. For a matrix, only bmiq applies."
        )
    reads_controls = origin.source == "idat" and "command" not in origin.settings
    if origin.settings.filters["conversion"] and not reads_controls:
        raise InputError(
            "filters.conversion needs the control probes, which methvar reads only from IDATs and "
            "without a `command`. Remove it, and list poorly converted samples under `exclude`."
        )
    if "swan" in asked and "27k" in origin.platforms:
        raise InputError("normalise: swan evens out two probe types, and 27K has one. Remove it.")


def _other_purified_cohort(name: str, cohort: CohortSettings) -> str | None:
    other = cohort.cell_types.cohort if cohort.cell_types else None
    return None if other == name else other


def _cell_types(
    name: str, settings: CellTypes, context: Context, sheets: dict[str, Sheet]
) -> list[str]:
    """Empty if the cohort of purified samples has a mistake of its own."""
    purified_keys = settings.given("cohort", "group", "levels")
    if purified_keys if settings.reference else settings.group is None:
        raise InputError("give either `reference`, or `group` for a column of purified cell types.")
    if settings.reference:
        return list(cell_types.read_reference(Path(settings.reference)).columns)
    other = settings.cohort or name
    if other != name and _other_purified_cohort(other, context.cohort(other)):
        raise InputError(f"'{other}' takes its own cell types from another cohort. Remove those.")
    return (
        sorted(set(cell_types.purified_types(settings.dump(), sheets[other])))
        if other in sheets
        else []
    )


def _with_stand_in_fractions(sheet: Sheet, types: list[str]) -> Sheet:
    """The fractions do not exist yet, but comparisons that name them must be checked now."""
    cell_types.require_new_columns(types, sheet)
    random = np.random.default_rng(0).dirichlet(np.ones(len(types)), len(sheet.table))
    fractions = pd.DataFrame(random, sheet.table.index, types).map("{:.6f}".format)
    return replace(sheet, table=sheet.table.join(fractions))
