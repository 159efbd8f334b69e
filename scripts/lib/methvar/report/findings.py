"""The findings in plain sentences. Only `significant` probes are ever called significant."""

import pandas as pd

from methvar.io.results import Results
from methvar.report.words import count, p_value, percent, plural, series

_GLOBAL_P = 0.05
_FEW_TESTS, _SMALL_PI0, _SMALL_GROUP = 100, 0.1, 10
_UNSTABLE_SHARE, _UNSTABLE_PROBES = 0.25, 5


def comparison_findings(results: Results) -> list[str]:
    summary, facts = results.table("summary.tsv"), results.facts
    summary["title"] = summary["method"].map(results.title)
    if not summary["tested"].any():
        return ["No probe could be tested: each is constant in a group or has too few values."]
    if not facts["shuffles"]:
        selected = series(f"{row.title} {count(row.selected)}" for row in summary.itertuples())
        return [
            f"No chance level can be given, so nothing is called significant: the patients, pairs "
            f"and strata allow only {plural(facts['labellings'], 'distinct labelling')}, and "
            f"shuffling needs {facts['fewest_labellings']}.",
            f"The published rules select these numbers of probes: {selected}. Treat them as "
            "candidates.",
        ]
    finds = summary["method"].map(lambda method: facts["methods"][method]["finds"])
    return [
        f"{subject.capitalize()}: {_excess(rows)} {_single_probes(rows, facts['settings']['fdr'])}"
        for subject, rows in summary.groupby(finds, sort=False)
    ]


def _against_chance(rows: pd.DataFrame) -> str:
    return series(
        f"{row.title} ({count(row.selected)} against a median of {count(row.chance_median)}; "
        f"global p = {p_value(row.global_p)})"
        for row in rows.itertuples()
    )


def _excess(rows: pd.DataFrame) -> str:
    above = rows["global_p"] <= _GLOBAL_P
    sentences = []
    if above.any():
        sentences.append(
            f"more probes than with shuffled labels are selected by {_against_chance(rows[above])}."
        )
    if not above.all():
        start = "The" if sentences else "the"
        sentences.append(f"{start} count is within chance for {_against_chance(rows[~above])}.")
    return " ".join(sentences)


def _single_probes(rows: pd.DataFrame, fdr: float) -> str:
    if not rows["significant"].any():
        return f"No single probe is significant at a permutation FDR of {fdr:g}."
    counts = series(f"{count(row.significant)} by {row.title}" for row in rows.itertuples())
    return f"Significant probes at a permutation FDR of {fdr:g}: {counts}."


def comparison_cautions(results: Results) -> list[str]:
    facts, cautions = results.facts, []
    summary = results.table("summary.tsv")
    for row in summary.itertuples():
        low, high = sorted([row.significant_first_half, row.significant_second_half])
        if high - low >= _UNSTABLE_PROBES and high - low > _UNSTABLE_SHARE * high:
            cautions.append(
                f"{results.title(row.method)}'s number of significant probes is unstable: the two "
                f"halves of the shuffles give {count(low)} and {count(high)}. Raise `permutations`."
            )
    methods = facts["methods"].values()
    if failed := [m["title"] for m in methods if m.get("pi0_estimated") is False]:
        cautions.append(
            f"For {series(failed)}, the share of null probes (π0) could not be estimated from the "
            "p-values and was set to 1, which makes q the Benjamini-Hochberg value."
        )
    if small := [m["title"] for m in methods if m.get("pi0", 1) < _SMALL_PI0]:
        cautions.append(
            f"For {series(small)}, π0 is below {_SMALL_PI0}: nearly every probe differs, as when "
            "probes were chosen beforehand. q-values can then be smaller than p-values."
        )
    if 0 < summary["tested"].max() < _FEW_TESTS:
        cautions.append(f"With under {_FEW_TESTS} probes, q-values and variance priors are rough.")
    if min(facts["groups"].values()) < _SMALL_GROUP:
        cautions.append(
            f"With under {_SMALL_GROUP} samples in a group, variance tests have little power."
        )
    return cautions


def progression_findings(results: Results) -> list[str]:
    """For the shortest top list, which is fixed beforehand and so is not picked by its result."""
    table = results.table("ppv.tsv")
    top = table["top"].min()
    sentences = []
    for (later, direction), rows in table[table["top"] == top].groupby(
        ["later", "direction"], sort=False
    ):
        subject = f"top {count(top)} hypervariable, {direction}methylated probes"
        rows = rows.dropna(subset="ppv")
        if rows.empty:
            sentences.append(
                f"In {later}, no PPV can be given for the {subject}: {why_no_ppv(results, later)}"
            )
            continue
        above = rows["low"] > rows["baseline"]
        parts = []
        if above.any():
            parts.append(f"more often than matched random probes for {_ppvs(rows[above], results)}")
        if not above.all():
            chance = "not clearly more often" + ("" if parts else " than matched random probes")
            parts.append(f"{chance} for {_ppvs(rows[~above], results)}")
        sentences.append(f"In {later}, the {subject} progress {'; '.join(parts)}.")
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
