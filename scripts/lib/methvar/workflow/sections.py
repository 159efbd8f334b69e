"""The folders of results, in the report's order, with their figures.

The Snakefile imports this, so it must stay light. docs/development.md says what a section needs.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

FIGURES: dict[str, tuple[str, ...]] = {
    "published": (),
    "comparisons": ("chance", "p_values", "variability_mean", "profiles", "types"),
    "regions": ("chance", "effects", "loci"),
    "enrichment": ("locations", "sites", "shifts", "gene_sets", "manhattan", "explained"),
    "modules": ("networks", "heat_maps", "chance"),
    "progression": ("ppv",),
    "field_defects": (
        *("defects", "frequency", "validation", "later", "pairs", "scores", "locus"),
        *("clinical", "survival", "regions"),
    ),
    "promoters": ("calls", "loci", "heat_map", "replication", "coverage", "shapes"),
    "classifiers": ("curves", "confusion", "calibration", "selection", "stability", "cpgs"),
    "methylight": ("markers", "forest", "histograms", "quantity", "spread"),
    "simulations": ("model", "errors", "power"),
    "qc": ("densities", "arrays", "sex", "identity", "components"),
}
FORMATS = ("png", "pdf")
# These have no place of their own in the config: they run for another's entries that set a key.
PARTS = {"regions": ("comparisons", "regions"), "modules": ("enrichment", "network")}


def config_key(section: str) -> str:
    if section in PARTS:
        return PARTS[section][0]
    return "cohorts" if section == "qc" else section


def entries(study: Mapping[str, Any], section: str) -> dict[str, Any]:
    """The settings of each folder of results."""
    named = study[config_key(section)].items()
    return {name: own for name, own in named if section not in PARTS or PARTS[section][1] in own}


def figure_file(folder: Path, figure: str, extension: str) -> Path:
    return folder / "figures" / f"{figure}.{extension}"


def figure_files(folder: Path, section: str) -> list[Path]:
    return [figure_file(folder, figure, kind) for figure in FIGURES[section] for kind in FORMATS]
