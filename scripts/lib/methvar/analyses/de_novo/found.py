"""A finished search, as the analyses that build on it read it."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from methvar.analyses.de_novo.columns import TABLES
from methvar.io.probe_places import ProbePlaces
from methvar.io.results import Results
from methvar.stats.arrays import Array


def open_searches(tables: Iterable[str]) -> dict[str, Results]:
    """By comparison, from the paths of their de_novo.tsv."""
    return {Path(file).parent.name: Results(Path(file).parent, TABLES) for file in tables}


def significant(regions: pd.DataFrame) -> pd.DataFrame:
    return regions[regions["significant"].astype("boolean").fillna(False)]


def shown(regions: pd.DataFrame) -> pd.DataFrame:
    """The significant ones; or, where a search could call none, all that it ranked."""
    return regions[regions["significant"].astype("boolean").fillna(True)]


def regions_of(results: Results, test: str) -> pd.DataFrame:
    table = results.table("de_novo.tsv")
    return table[table["test"] == test]


def decided(results: Results) -> list[str]:
    """The searches that had permutations, and so could call a region."""
    return list(
        results.table("de_novo_summary.tsv").query("permutations > 0 and clusters > 0")["test"]
    )


def searched(results: Results) -> Array:
    """Whether each of the store's probes was in a window."""
    return results.table("de_novo_probes.tsv.gz")["searched"].to_numpy(bool)


def significant_probes(results: Results, test: str, probes: pd.DataFrame) -> pd.DataFrame:
    """By store row, the region of each probe that lies in one. The best region comes first."""
    regions = significant(regions_of(results, test)).astype({"start": "int64", "end": "int64"})
    sizes, rows = ProbePlaces(probes).inside(regions)
    found = regions.loc[regions.index.repeat(sizes)].set_axis(rows)
    return found[~found.index.duplicated()]
