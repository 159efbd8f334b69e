"""A comparison's regions in plain sentences."""

from typing import Any

import pandas as pd

from methvar.analyses.comparisons import text as comparisons
from methvar.analyses.regions.results import APPROACHES, region_table
from methvar.io.results import Results
from methvar.render.findings import Findings
from methvar.render.words import count, p_value, series, span

table = region_table
withheld = comparisons.withheld
approaches = APPROACHES

_WAYS = {"average": "by their averages", "brown": "by their probes combined"}
_GLOBAL_P = 0.05
# A set that is made of CpG-rich sites beats its moved copy by far more than this.
_BETTER_THAN_MOVED = 1.5
_TOP_REGIONS = 15


def _verdict(rows: pd.DataFrame, results: Results) -> str:
    found = rows[rows["significant"] > 0]
    counts = [f"{count(r.significant)} by {results.title(r.method)}" for r in found.itertuples()]
    verdict = f"Significant: {series(counts)}." if counts else "None is significant."
    beyond = rows[(rows["significant"] == 0) & (rows["global_p"] <= _GLOBAL_P)]
    if len(beyond):
        methods = series(map(results.title, beyond["method"]))
        verdict += (
            f" More are selected than chance gives by {methods}"
            f" (global p = {span(beyond['global_p'], p_value)}), though no single one stands out."
        )
    return verdict


def _permuted(results: Results) -> pd.DataFrame:
    return region_table(results, "summary.tsv").dropna(subset="global_p")


def headline(results: Results) -> list[str]:
    if not results.facts["shuffles"]:
        return sentences(results)
    return [
        f"In {name} ({count(rows['tested'].max())} tested), "
        + (
            f"the methods find {span(rows['significant'], count)} significant regions."
            if rows["significant"].any()
            else "no region is significant."
        )
        for name, rows in _permuted(results).groupby("set", sort=False)
    ]


def sentences(results: Results) -> list[str]:
    if not results.facts["shuffles"]:
        return [
            "The comparison has no permutations, so the regions have no chance "
            "level and none is called significant."
        ]
    summary = _permuted(results)
    return [
        f"Regions of {name}, {_WAYS[approach]}. {_verdict(rows, results)}"
        for (name, approach), rows in summary.groupby(["set", "approach"], sort=False)
    ]


def unspecific_sets(results: Results) -> list[str]:
    """The users' sets that meet probes hardly more often than they would anywhere else."""
    rows = region_table(results, "matched.tsv")
    own = rows["set"].isin(results.facts["settings"]["regions"]["bed"])
    weak = rows["with_probes"] < _BETTER_THAN_MOVED * rows["with_probes_if_moved"]
    return list(rows.loc[own & weak & (rows["with_probes"] < rows["regions"] / 2), "set"])


def top_regions(results: Results) -> list[tuple[Any, str]]:
    """Each leading region once, with the lists that it leads."""
    top = region_table(results, "top.tsv").sort_values("rank", kind="stable")
    regions = top.groupby(["set", "name", "chrom", "start", "end"], sort=False)
    leading = sorted((rows for _, rows in regions), key=len, reverse=True)[:_TOP_REGIONS]

    def lists(rows: pd.DataFrame) -> str:
        return "; ".join(
            f"{APPROACHES[approach]}: {', '.join(map(results.title, methods))}"
            for approach, methods in rows.groupby("approach")["method"]
        )

    return [(next(rows.itertuples()), lists(rows)) for rows in leading]


def findings(results: Results) -> Findings:
    return Findings(
        title=f"regions, {results.contrast}",
        heading=f"Regions of {results.name}",
        headline=headline(results),
        details=sentences(results),
        cautions=withheld(results),
    )
