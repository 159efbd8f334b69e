"""What can be known of a sequencing cohort's settings and files before any job."""

from typing import Any

from methvar.cohort.origin import Origin
from methvar.cohort.sequencing import require_same_build
from methvar.errors import InputError, choices, listing, placed
from methvar.io.annotation.own import open_own
from methvar.io.sequencing.bismark import check_coverage_files
from methvar.io.sequencing.fractions import open_fractions
from methvar.workflow.study.needs import has_promoters

Settings = dict[str, Any]

MIN_COVERAGE, MAP_WINDOW = 10, 100


def check_sequencing_keys(cohort: Settings) -> None:
    for key, needed in [
        ("min_coverage", "bismark"),
        ("map_to", "bismark"),
        ("map_window", "map_to"),
    ]:
        if key in cohort and needed not in cohort:
            raise InputError(f"`{key}` goes with `{needed}`. Remove it.")
    if "bismark" not in cohort:
        return
    stray: list[str] = [key for key in ("platform", "normalise", "command") if key in cohort]
    stray += [f"filters.{k}" for k in ("snps", "cross_reactive", "masks") if cohort["filters"][k]]
    stray += [f"annotation.{k}" for k in cohort.get("annotation", {}) if k not in ("build", "tss")]
    if stray:
        raise InputError(f"{listing(stray)} is for arrays, not for `bismark`. Remove it.")


def fill_sequencing_defaults(cohort: Settings, has_reads: bool) -> None:
    if has_reads:
        cohort.setdefault("min_coverage", MIN_COVERAGE)
    elif "min_coverage" in cohort:
        raise InputError(
            "a matrix of fractions has no read counts for `min_coverage` to test. Remove the key, "
            "and write NA for values with too few reads."
        )
    if "map_to" in cohort:
        cohort.setdefault("map_window", MAP_WINDOW)


def check_sequencing(name: str, origin: Origin, study: Settings) -> None:
    if origin.coverage_files:
        check_coverage_files(list(origin.coverage_files.values()))
    else:
        open_fractions(origin.path, list(origin.unedited.table.index))
    with placed("annotation"):
        own = open_own(origin.settings.get("annotation", {}))
    if "map_to" in origin.settings:
        with placed("map_to"):
            _check_array(name, origin.settings["map_to"], own.build, study["cohorts"])
    elif has_promoters(name, study) and not own.tss:
        raise InputError("promoters need transcription start sites. Give `annotation: tss`.")


def _check_array(name: str, other: str, build: str | None, cohorts: Settings) -> None:
    if other not in cohorts:
        raise InputError(f"'{other}' is not among the cohorts. {choices(other, cohorts)}")
    if "bismark" in cohorts[other]:
        raise InputError(f"'{other}' is sequencing data too. Name a cohort of arrays.")
    if cohorts[other].get("cell_types", {}).get("cohort") == name:
        raise InputError(f"'{other}' takes its cell types from this cohort. Remove one of the two.")
    require_same_build(build, cohorts[other].get("annotation", {}).get("build"), other)
