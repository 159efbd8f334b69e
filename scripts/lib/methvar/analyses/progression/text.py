"""A progression analysis in plain sentences."""

from collections.abc import Iterator

import pandas as pd

from methvar.io.results import Results
from methvar.render.findings import Findings
from methvar.render.words import count, percent, plural, series, span

_PERMUTED_P = 0.05
_MORE = "More often than matched random probes"


def _lists(results: Results) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The shortest top lists, which are fixed beforehand and so are not picked by their result."""
    table = results.table("ppv.tsv")
    top = table["top"].min()
    lists = table[table["top"] == top].groupby(["later", "direction"], sort=False)
    for (later, direction), rows in lists:
        yield later, f"top {count(top)} hypervariable, {direction}methylated probes", rows


def headline(results: Results) -> list[str]:
    main = []
    for later, subject, rows in _lists(results):
        if (rows := rows.dropna(subset="ppv")).empty:
            continue
        above = rows["low"] > rows["baseline"]
        rivals = "random probes"
        if rows["shuffled_p"].notna().any():
            above &= rows["shuffled_p"] <= _PERMUTED_P
            rivals = "random probes and permuted labels"
        main.append(
            f"Of the {subject}, {span(rows['ppv'], percent)} progress in {later}, against "
            f"{span(rows['baseline'], percent)} of matched random probes. That clearly beats "
            f"{rivals} for {above.sum()} of {plural(len(rows), 'method')}."
        )
    return main or sentences(results)


def sentences(results: Results) -> list[str]:
    sentences = []
    for later, subject, rows in _lists(results):
        empty = [results.title(method) for method in rows.loc[rows["ppv"].isna(), "method"]]
        rows = rows.dropna(subset="ppv")
        if rows.empty:
            sentences.append(
                f"In {later}, no PPV can be given for the {subject}: {why_no_ppv(results, later)}"
            )
            continue
        above, beyond = rows["low"] > rows["baseline"], rows["shuffled_p"] <= _PERMUTED_P
        checked = rows["shuffled_p"].notna()
        verdicts = {
            f"{_MORE}, and than under permuted labels": above & beyond,
            f"{_MORE}, but permuted labels can do as well": above & ~beyond & checked,
            f"{_MORE}, with too few labellings to permute": above & ~checked,
            "Not clearly more often than matched random probes": ~above,
        }
        parts = [
            f"{v}: {_ppvs(rows[kept], results)}." for v, kept in verdicts.items() if kept.any()
        ]
        parts += [f"No such probe was selected by {series(empty)}."] if empty else []
        sentences.append(f"Do the {subject} progress in {later}? {' '.join(parts)}")
    return sentences


def _ppvs(rows: pd.DataFrame, results: Results) -> str:
    return series(
        f"{results.title(row.method)} ({percent(row.ppv)} of {count(row.n)} against "
        f"{percent(row.baseline)})"
        for row in rows.itertuples()
    )


def why_no_ppv(results: Results, later: str) -> str:
    facts = results.facts["later"][later]
    if facts["shared_individuals"] and not facts["splits"]:
        return "splitting the shared individuals leaves a group too small, or confounded."
    return "no method offers such a probe."


def findings(results: Results) -> Findings:
    return Findings(
        title=f"progression of the probes found in {results.facts['settings']['discovery']}",
        heading=f"Progression {results.name}",
        headline=headline(results),
        details=sentences(results),
    )
