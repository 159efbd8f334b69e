"""What can be known of a sequencing cohort's settings and files before any job."""

from methvar.analyses.context import Context
from methvar.cohort.origin import Origin
from methvar.cohort.sequencing import require_same_build
from methvar.cohort.settings import MAP_WINDOW, MIN_COVERAGE, AnnotationFiles, CheckedCohort
from methvar.errors import InputError, listing, placed
from methvar.io.annotation.own import open_own
from methvar.io.sequencing.bismark import check_coverage_files
from methvar.io.sequencing.fractions import open_fractions


def check_sequencing_keys(cohort: CheckedCohort) -> None:
    for key, needed in [
        ("min_coverage", "bismark"),
        ("map_to", "bismark"),
        ("map_window", "map_to"),
    ]:
        if cohort.given(key) and not cohort.given(needed):
            raise InputError(f"`{key}` goes with `{needed}`. Remove it.")
    if not cohort.bismark:
        return
    flags, annotation = ("snps", "cross_reactive", "masks"), cohort.annotation or AnnotationFiles()
    stray = cohort.given("platform", "normalise", "command")
    stray += [f"filters.{key}" for key in flags if getattr(cohort.filters, key)]
    stray += [f"annotation.{key}" for key in annotation.given("probes", "controls", *flags)]
    if stray:
        raise InputError(f"{listing(stray)} is for arrays, not for `bismark`. Remove it.")


def with_sequencing_defaults(cohort: CheckedCohort, has_reads: bool) -> CheckedCohort:
    if has_reads:
        cohort = cohort.but(min_coverage=cohort.min_coverage or MIN_COVERAGE)
    elif cohort.min_coverage:
        raise InputError(
            "a matrix of fractions has no read counts for `min_coverage` to test. Remove the key, "
            "and write NA for values with too few reads."
        )
    if cohort.map_to and cohort.map_window is None:
        return cohort.but(map_window=MAP_WINDOW)
    return cohort


def check_sequencing(name: str, origin: Origin, needs_tss: bool, context: Context) -> None:
    if origin.coverage_files:
        check_coverage_files(list(origin.coverage_files.values()))
    else:
        open_fractions(origin.path, list(origin.unedited.table.index))
    with placed("annotation"):
        own = open_own(origin.settings.get("annotation", {}))
    if "map_to" in origin.settings:
        with placed("map_to"):
            _check_array(name, origin.settings["map_to"], own.build, context)
    elif needs_tss and not own.tss:
        raise InputError("promoters need transcription start sites. Give `annotation: tss`.")


def _check_array(name: str, other: str, build: str | None, context: Context) -> None:
    array = context.cohort(other)
    if array.bismark:
        raise InputError(f"'{other}' is sequencing data too. Name a cohort of arrays.")
    if array.cell_types and array.cell_types.cohort == name:
        raise InputError(f"'{other}' takes its cell types from this cohort. Remove one of the two.")
    require_same_build(build, array.annotation.build if array.annotation else None, other)
