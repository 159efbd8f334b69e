"""Checks each cohort against its files, and works out what its rules depend on."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from methvar.cohort import cell_types
from methvar.cohort.command import command_files
from methvar.cohort.origin import LOCAL_SOURCES, Origin
from methvar.cohort.simulated import SimulatedCohort
from methvar.digests import fingerprint, once
from methvar.errors import InputError, Problems, choices, listing, placed
from methvar.io.annotation.load import check_annotation, own_files
from methvar.io.annotation.own import open_own
from methvar.io.formats import r_data
from methvar.io.formats.opening import require_file
from methvar.io.geo.series import check_samples
from methvar.io.matrix.layout import read_layout
from methvar.io.sheet import Sheet
from methvar.workflow.reruns.state import STATE
from methvar.workflow.sections import FIGURES
from methvar.workflow.study.groups import check_sizes, unknown_labels
from methvar.workflow.study.needs import analysis_needs, enrichments_of
from methvar.workflow.study.sequencing import (
    check_sequencing,
    check_sequencing_keys,
    fill_sequencing_defaults,
)

SOURCES = (*LOCAL_SOURCES, "geo", "simulated")
_RESULT_FOLDERS = (*FIGURES, "cohorts", "downloads", "logs", "measured", "scattered", "simulated")
_MAY_BE_FOLDERS = ("betas", "m_values", "bismark")
_NOT_FOR_THE_STORE = ("patient", "sex", "batches", "expect")
_NOT_FOR_MEASURING = ("impute", "neighbours", "cell_types", "full_annotation", "analysis_needs")
_SAMPLE_FILTERS = ("detection_p", "min_beads", "sample_failures", "conversion")

Settings = dict[str, Any]


@dataclass(frozen=True)
class Wiring:
    """Each rule gets only the settings that affect it, so that other edits do not rerun it."""

    store_settings: Settings
    files: list[Path]
    samples: int = 0
    files_digest: str = ""
    samples_digest: str = ""
    measure_digest: str = ""
    is_raw: bool = False
    downloads: bool = False
    purified: str | None = None
    map_to: str | None = None
    series_title: str = ""

    @property
    def measure_settings(self) -> Settings:
        settings = _without(self.store_settings, _NOT_FOR_MEASURING)
        settings["filters"] = {key: settings["filters"][key] for key in _SAMPLE_FILTERS}
        settings["annotation"] = _without(
            settings.get("annotation", {}), ("tss", "snps", "cross_reactive", "masks")
        )
        if "command" in settings:
            return settings
        return _without(settings, ("labels",)) | {"rename": {}, "recode": {}, "column_types": {}}


def _without(settings: Settings, keys: tuple[str, ...]) -> Settings:
    return {key: value for key, value in settings.items() if key not in keys}


def check_cohorts(study: Settings, problems: Problems) -> dict[str, Sheet]:
    """Fills `study["wiring"]`. Returns the sheets as comparisons will see them."""
    sheets, study["wiring"] = {}, {}
    for name, cohort in study["cohorts"].items():
        with problems.at(f"cohorts.{name}"):
            cohort |= {key: study[key] for key in ("geo_url", "annotation_url", "cache")}
            _check_keys(cohort)
            check = _check_simulated if "simulated" in cohort else _check_real
            sheet, study["wiring"][name] = check(name, cohort, study)
            named = [cohort[key] for key in ("patient", "sex") if key in cohort]
            for column in [*named, *cohort.get("batches", [])]:
                sheet.levels(column)
            sheets[name] = sheet
    r_data.forget()  # or Snakemake would hold it while the jobs run
    plain = dict(sheets)
    for name, sheet in plain.items():
        if "cell_types" in study["cohorts"][name]:
            del sheets[name]
            with problems.at(f"cohorts.{name}.cell_types"):
                if types := _cell_types(name, study, plain):
                    sheets[name] = _with_stand_in_fractions(sheet, types)
    return sheets


def _check_keys(cohort: Settings) -> None:
    sources = [key for key in SOURCES if key in cohort]
    if len(sources) != 1:
        raise InputError(f"give exactly one of {listing(SOURCES)}; it has {listing(sources)}.")
    if "geo" not in cohort and (stray := [k for k in ("geo_file", "geo_platform") if k in cohort]):
        raise InputError(f"{listing(stray)} goes with `geo`. Remove it.")
    check_sequencing_keys(cohort)
    if cohort["filters"]["masks"] and "masks" not in cohort.get("annotation", {}):
        raise InputError(
            "filters.masks: list the files of probes under `annotation: {masks: ...}`."
        )


def _check_simulated(name: str, cohort: Settings, study: Settings) -> tuple[Sheet, Wiring]:
    fixed = ("samples", "annotation", "normalise", "command", "rename", "recode", "exclude")
    if given := [key for key in (*fixed, "labels", "column_types") if cohort.get(key)]:
        raise InputError(f"a simulated cohort makes its own files. Remove {listing(given)}.")
    folder = Path(study["outdir"]) / "simulated" / name
    files = [folder / file for file in ("betas.tsv.gz", "samples.tsv", "annotation.tsv", "tss.tsv")]
    betas, samples, probes, tss = map(str, files)
    cohort |= {"betas": betas, "samples": samples, "annotation": {"probes": [probes], "tss": tss}}
    table = SimulatedCohort(**cohort["simulated"], seed=study["seed"]).sheet
    sheet = Sheet(table.astype("str").sort_index(), "the simulated sheet")
    check_sizes(cohort, sheet)
    return sheet, Wiring(_without(cohort, _NOT_FOR_THE_STORE), files, len(table))


def _expand_paths(cohort: Settings) -> None:
    places = [(cohort, key) for key in (*LOCAL_SOURCES, "samples", "cache")]
    places += [(cohort.get("cell_types", {}), key) for key in ("reference", "sites")]
    places += [
        (cohort["annotation"], key) for key in cohort.get("annotation", {}) if key != "build"
    ]
    for block, key in places:
        if isinstance(block.get(key), list):
            block[key] = [str(Path(file).expanduser()) for file in block[key]]
        elif key in block:
            block[key] = str(Path(block[key]).expanduser())


def _check_real(name: str, cohort: Settings, study: Settings) -> tuple[Sheet, Wiring]:
    _expand_paths(cohort)
    annotation = cohort.get("annotation", {})
    interpreted = enrichments_of(name, study) and {"platform", "geo", "idat"} & set(cohort)
    wants_all = "annotation" in cohort or bool(interpreted)
    cohort["full_annotation"] = wants_all and not own_files(annotation)
    by_sample = [key for key in _MAY_BE_FOLDERS if key in cohort and Path(cohort[key]).is_dir()]
    folders = ("idat", "cache", *by_sample)
    matrices = [Path(cohort[key]) for key in LOCAL_SOURCES if key in cohort and key not in folders]
    sheets = [Path(cohort["samples"])] if "samples" in cohort else []
    references = [
        Path(v) for k, v in cohort.get("cell_types", {}).items() if k in ("reference", "sites")
    ]
    files = [*matrices, *sheets, *own_files(annotation), *references]
    for file in [*files, *(Path(cohort[key]) for key in folders if key in cohort)]:
        _keep_apart_from_results(file, Path(study["outdir"]))
    for file in files:
        require_file(file)

    if "bismark" in cohort:
        fill_sequencing_defaults(cohort, has_reads="bismark" in by_sample)
    elif needs := analysis_needs(name, study):
        # Only what the user's files lack, so that a new analysis does not rebuild the store.
        with placed("annotation"):
            if lacking := needs - open_own(annotation).gives:
                cohort["analysis_needs"] = sorted(lacking)
    origin = Origin(_without(cohort, _NOT_FOR_THE_STORE))
    _check_groups(cohort, origin)
    sheet = origin.sheet
    _check_steps(origin)
    for platform in origin.platforms:
        with placed("annotation"):
            check_annotation(annotation, platform, origin.needs(platform))
    scripts = []
    if "command" in cohort:
        with placed("command"):
            scripts = command_files(cohort["command"])
    elif origin.series:
        check_samples(origin.series, list(sheet.table.index))
    elif "bismark" in cohort:
        check_sequencing(name, origin, study)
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
        measure_digest=fingerprint(measured, ids, "command" in cohort and cells),
        is_raw=origin.source == "idat" or "command" in cohort or any(steps),
        downloads="geo" in cohort or any(p and origin.needs(p) for p in origin.platforms),
        purified=_other_purified_cohort(name, cohort),
        map_to=cohort.get("map_to"),
        series_title=origin.series.title if origin.series else "",
    )


def _check_groups(cohort: Settings, origin: Origin) -> None:
    """A series' empty table is reported along with its labels, so that one edit mends both."""
    sheet = origin.edited
    try:
        if cohort.get("labels") == "unknown":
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
    if origin.settings["filters"]["conversion"] and not reads_controls:
        raise InputError(
            "filters.conversion needs the control probes, which methvar reads only from IDATs and "
            "without a `command`. Remove it, and list poorly converted samples under `exclude`."
        )
    if "swan" in asked and "27k" in origin.platforms:
        raise InputError("normalise: swan evens out two probe types, and 27K has one. Remove it.")


def check_own_file(file: str, study: Settings) -> str:
    """The path of a user's file that an analysis reads."""
    path = Path(file).expanduser()
    require_file(path)
    _keep_apart_from_results(path, Path(study["outdir"]))
    return str(path)


def _keep_apart_from_results(file: Path, outdir: Path) -> None:
    for folder in (*_RESULT_FOLDERS, f"{STATE}/previous"):
        if file.resolve().is_relative_to((outdir / folder).resolve()):
            raise InputError(
                f"{file} is inside {outdir / folder}, where methvar replaces files. Move it, or "
                "choose another `outdir`."
            )


def _other_purified_cohort(name: str, cohort: Settings) -> str | None:
    other = cohort.get("cell_types", {}).get("cohort", name)
    return None if other == name else other


def _cell_types(name: str, study: Settings, sheets: dict[str, Sheet]) -> list[str]:
    """Empty if the cohort of purified samples has a mistake of its own."""
    settings = study["cohorts"][name]["cell_types"]
    purified_keys = {"cohort", "group", "levels"} & set(settings)
    if purified_keys if "reference" in settings else "group" not in settings:
        raise InputError("give either `reference`, or `group` for a column of purified cell types.")
    if "reference" in settings:
        return list(cell_types.read_reference(Path(settings["reference"])).columns)
    other = settings.get("cohort", name)
    if other not in study["cohorts"]:
        raise InputError(f"'{other}' is not among the cohorts. {choices(other, study['cohorts'])}")
    if other != name and _other_purified_cohort(other, study["cohorts"][other]):
        raise InputError(f"'{other}' takes its own cell types from another cohort. Remove those.")
    return (
        sorted(set(cell_types.purified_types(settings, sheets[other]))) if other in sheets else []
    )


def _with_stand_in_fractions(sheet: Sheet, types: list[str]) -> Sheet:
    """The fractions do not exist yet, but comparisons that name them must be checked now."""
    cell_types.require_new_columns(types, sheet)
    random = np.random.default_rng(0).dirichlet(np.ones(len(types)), len(sheet.table))
    fractions = pd.DataFrame(random, sheet.table.index, types).map("{:.6f}".format)
    return replace(sheet, table=sheet.table.join(fractions))
