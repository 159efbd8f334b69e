"""A comparison's regions in plain sentences."""

from typing import Any

import pandas as pd

from methvar.analyses.comparisons.text import GLOBAL_P, significant_counts, withheld
from methvar.io.results import Results
from methvar.render.findings import Findings
from methvar.render.words import count, p_value, series, span

APPROACHES = {"average": "average", "brown": "Brown"}
_WAYS = {"average": "by their averages", "brown": "by their probes combined"}
# A set that is made of CpG-rich sites beats its moved copy by far more than this.
_BETTER_THAN_MOVED = 1.5
_TOP_REGIONS = 15


def _verdict(rows: pd.DataFrame, results: Results) -> str:
    counts = significant_counts(rows, results)
    verdict = f"Significant: {series(counts)}." if counts else "None is significant."
    beyond = rows[(rows["significant"] == 0) & (rows["global_p"] <= GLOBAL_P)]
    if len(beyond):
        methods = series(map(results.title, beyond["method"]))
        verdict += (
            f" More are selected than chance gives by {methods}"
            f" (global p = {span(beyond['global_p'], p_value)}), though no single one stands out."
        )
    return verdict


def _headline(name: str, rows: pd.DataFrame) -> str:
    found = f"the methods find {span(rows['significant'], count)} significant regions"
    verdict = found if rows["significant"].any() else "no region is significant"
    return f"In {name} ({count(rows['tested'].max())} tested), {verdict}."


def unspecific_sets(results: Results) -> list[str]:
    """The users' sets that meet probes hardly more often than they would anywhere else."""
    rows = results.table("matched.tsv")
    own = rows["set"].isin(results.facts["settings"]["regions"]["bed"])
    weak = rows["with_probes"] < _BETTER_THAN_MOVED * rows["with_probes_if_moved"]
    return list(rows.loc[own & weak & (rows["with_probes"] < rows["regions"] / 2), "set"])


def top_regions(results: Results) -> list[tuple[Any, str]]:
    """Each leading region once, with the lists that it leads."""
    top = results.table("top.tsv").sort_values("rank", kind="stable")
    regions = top.groupby(["set", "name", "chrom", "start", "end"], sort=False)
    leading = sorted((rows for _, rows in regions), key=len, reverse=True)[:_TOP_REGIONS]

    def lists(rows: pd.DataFrame) -> str:
        return "; ".join(
            f"{APPROACHES[approach]}: {', '.join(map(results.title, methods))}"
            for approach, methods in rows.groupby("approach")["method"]
        )

    return [(next(rows.itertuples()), lists(rows)) for rows in leading]


def findings(results: Results) -> Findings:
    summary = results.table("summary.tsv").dropna(subset="global_p")
    headline = [_headline(str(name), rows) for name, rows in summary.groupby("set", sort=False)]
    details = [
        f"Regions of {name}, {_WAYS[approach]}. {_verdict(rows, results)}"
        for (name, approach), rows in summary.groupby(["set", "approach"], sort=False)
    ]
    if not results.facts["shuffles"]:
        headline = details = [
            "The comparison has no permutations, so the regions have no chance level and none is "
            "called significant."
        ]
    return Findings(
        title=f"regions, {results.contrast}",
        heading=f"Regions of {results.name}",
        headline=headline,
        details=details,
        cautions=withheld(results),
    )
