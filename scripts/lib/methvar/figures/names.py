"""Which figures each section has. The Snakefile imports this, so it must stay light."""

from pathlib import Path

FIGURES = {
    "qc": ("densities", "arrays", "sex", "identity", "components"),
    "comparisons": ("chance", "p_values", "variability_mean", "profiles", "types"),
    "progression": ("ppv",),
}
FORMATS = ("png", "pdf")


def figure_file(folder: Path, figure: str, extension: str) -> Path:
    return folder / "figures" / f"{figure}.{extension}"


def figure_files(folder: Path, section: str) -> list[Path]:
    return [figure_file(folder, figure, kind) for figure in FIGURES[section] for kind in FORMATS]
