"""The folders of results, in the report's order, with their figures.

The Snakefile imports this, so it must stay light. docs/development.md says what a section needs.
"""

from pathlib import Path

FIGURES = {
    "comparisons": ("chance", "p_values", "variability_mean", "profiles", "types"),
    "progression": ("ppv",),
    "field_defects": (
        *("defects", "frequency", "validation", "later", "pairs", "scores", "locus"),
        *("clinical", "survival", "regions"),
    ),
    "promoters": ("calls", "loci", "heat_map", "replication", "coverage", "shapes"),
    "classifiers": ("curves", "confusion", "calibration", "selection", "stability", "cpgs"),
    "qc": ("densities", "arrays", "sex", "identity", "components"),
}
FORMATS = ("png", "pdf")


def config_key(section: str) -> str:
    return "cohorts" if section == "qc" else section


def figure_file(folder: Path, figure: str, extension: str) -> Path:
    return folder / "figures" / f"{figure}.{extension}"


def figure_files(folder: Path, section: str) -> list[Path]:
    return [figure_file(folder, figure, kind) for figure in FIGURES[section] for kind in FORMATS]
