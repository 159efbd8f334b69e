"""A MethyLight analysis in plain sentences."""

from typing import Any

import pandas as pd

from methvar.errors import listing
from methvar.io.results import Results
from methvar.render.findings import Findings, account
from methvar.render.words import count, p_value, plural, some

_MOST_NAMED = 5


def amount(value: float) -> str:
    if pd.isna(value):
        return "NA"
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}").replace("-", "−")


def _effect(row: Any, results: Results) -> str:
    scale = "ln(PMR + 1)" if row.scale == "log" else "PMR"
    exposure = results.facts["settings"].get("exposure")
    change = "differs by" if exposure is None else f"changes, per unit of {exposure}, by"
    return (
        f"{row.marker}: {scale} {change} {amount(row.estimate)} (95% interval {amount(row.low)} to "
        f"{amount(row.high)}; q {p_value(row.q)}), "
        f"{'significant' if row.significant else 'not significant'}."
    )


def _why_this_method(tested: pd.DataFrame, results: Results) -> str:
    if not results.facts["dna"]:
        return (
            "The table gives no DNA quantity, so only the unweighted methods apply, and the "
            "headline is ordinary least squares."
        )
    unweighted, need = tested[tested["method"].str.startswith("ols")], results.facts["weights_need"]
    if unweighted.empty:
        return "The headline is WLS-Q, which gives less weight where PMR is noisy for lack of DNA."
    which = "" if len(unweighted) == len(tested) else f" for {listing(unweighted['marker'])}"
    return (
        f"The headline is ordinary least squares{which}: with under {need['individuals']} "
        f"individuals, or under {need['per_group']} in a group, estimated weights can give too "
        "many false positives." + (" For the other markers it is WLS-Q." if which else "")
    )


def headline(results: Results) -> list[str]:
    tested = results.table("markers.tsv").dropna(subset="p")
    if tested.empty:
        return sentences(results)
    significant = tested[tested["significant"]]
    named = f": {some(significant['marker'], _MOST_NAMED)}" if len(significant) else ""
    best = next((significant if len(significant) else tested).itertuples())
    markers = plural(len(tested), "marker")
    verb = "are" if len(significant) > 1 else "is"
    return [
        f"Of {markers}, {len(significant) or 'none'} {verb} significant{named}.",
        _effect(best, results),
    ]


def sentences(results: Results) -> list[str]:
    tested, facts = results.table("markers.tsv").dropna(subset="p"), results.facts
    if tested.empty:
        return ["No marker could be tested."]
    lead = f"Significant: {count(tested['significant'].sum())} of {plural(len(tested), 'marker')}."
    if tested["dna_adjusted"].any():
        lead += (
            f" The groups differ in {facts['dna']['label']}, which alone could separate them, so "
            f"{plural(tested['dna_adjusted'].sum(), 'marker')} had to be adjusted for it."
        )
    significant = tested[tested["significant"]]
    named = significant.head(_MOST_NAMED) if len(significant) else tested.head(1)
    return [
        lead,
        _why_this_method(tested, results),
        *(_effect(row, results) for row in named.itertuples()),
    ]


def cautions(results: Results) -> list[str]:
    table = results.table("markers.tsv")
    untried = table["p"].notna() & table["shuffled_p"].isna()
    affected = {
        "Too few labellings to permute (under 100), so these cannot be called significant": untried,
        "PMR is constant in a bin or window, as when nothing is detected; its samples got the "
        "smallest weight": table["no_variance"] > 0,
    }
    affected |= {
        f"Not tested, for {why}": table["not_tested"] == why
        for why in table["not_tested"].dropna().unique()
    }
    sentences = [
        f"{what}: {listing(table.loc[rows, 'marker'])}."
        for what, rows in affected.items()
        if rows.any()
    ]
    if untried.any() and results.facts["individuals"] < results.facts["samples"]:
        sentences.append(
            "A patient trades labels only with those who have as many samples. If the groups "
            "differ in that number, give a patient's samples one id, so that they are averaged."
        )
    return sentences


def findings(results: Results) -> Findings:
    return Findings(
        title=f"MethyLight, {results.contrast}",
        heading=f"MethyLight {results.name}",
        headline=headline(results),
        details=sentences(results),
        account=account(results.facts["account"]),
        cautions=cautions(results),
        is_simulated_source=results.facts["simulated"],
    )
