"""A cohort's clocks in plain sentences."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.clocks.columns import read_scores
from methvar.analyses.clocks.scoring import MUCH_FILLED
from methvar.io.results import Results
from methvar.render.findings import Findings, Table, scope
from methvar.render.words import count, file_name, number, p_value, percent, plural, series, some

FORMS = {
    "sum": "the weighted sum of the beta values, plus any intercept",
    "horvath": "the weighted sum of the beta values plus an intercept, turned into years by "
    "Horvath's transformation",
    "mean": "the mean beta value",
    "quantile": "the 95th percentile of the beta values",
    "epitoc2": "twice the mean of (β − β0) / (δ (1 − β0)), which estimates stem-cell divisions",
}
_MOST_NAMED = 6


def amount(value: float) -> str:
    """To three digits, since scores run from hundredths to thousands."""
    if pd.isna(value) or value == 0:
        return number(value, 0)
    places = max(0, 2 - int(np.floor(np.log10(abs(value)))))
    return f"{value:,.{places}f}".replace("-", "−")


def _subject(test: Any) -> str:
    if test.against == "group":
        return test.groups
    if test.against == "trend":
        return f"the order {test.groups}"
    within = "" if pd.isna(test.groups) else f" in {test.groups}"
    return ("age" if test.against == "age" else f"the burden of {test.analysis}") + within


def _effect(test: Any, facts: dict[str, Any]) -> str:
    unit = " years" * facts["clocks"][test.clock]["is_age"]
    if test.against == "group":
        return (
            "" if pd.isna(test.effect) else f"{'+' * (test.effect > 0)}{amount(test.effect)}{unit}"
        )
    return "" if pd.isna(test.correlation) else f"r = {number(test.correlation)}"


def _verdict(test: Any) -> str:
    if pd.isna(test.p):
        return f"no test ({test.reason})"
    if not test.significant:
        return "no significant difference" if test.against == "group" else "no significant trend"
    if test.against != "group":
        return "a rise" if test.correlation > 0 else "a fall"
    if pd.isna(test.effect):
        return "a difference"
    return "a higher score" if test.effect > 0 else "a lower score"


def _named(test: Any, facts: dict[str, Any]) -> str:
    figures = filter(None, [_effect(test, facts), f"q = {p_value(test.q)}"])
    return test.clock if pd.isna(test.p) else f"{test.clock} ({', '.join(figures)})"


def _sentences(tests: pd.DataFrame, facts: dict[str, Any]) -> str:
    """On one subject. A clock's second test has age among its covariates."""
    is_second, verdicts = tests.duplicated("clock"), defaultdict(list)
    for test in tests[~is_second].itertuples():
        verdicts[_verdict(test)].append(_named(test, facts))
    first, aged = next(tests.itertuples()), tests[is_second].dropna(subset="p")
    opening = f"{'In' if first.against == 'group' else 'With'} {_subject(first)}"
    opening += "" if pd.isna(first.adjusted_for) else f", adjusted for {first.adjusted_for}"
    words = "; ".join(f"{verdict} for {series(names)}" for verdict, names in verdicts.items())
    if aged.empty:
        return f"{opening}: {words}."
    found = list(aged["clock"][aged["significant"]])
    verb = "are" if len(found) > 1 else "is"
    fewer = bool(aged["samples"].min() < first.samples)
    adjusted = (
        "Adjusted for age"
        + f", in the {count(aged['samples'].min())} samples that have one" * fewer
    )
    return f"{opening}: {words}. {adjusted}, {series(found or ['no clock'])} {verb} significant."


def _caveats(facts: dict[str, Any]) -> list[str]:
    sentences = []
    for name, clock in facts["clocks"].items():
        if clock["absent"] and clock["fill_is_number"]:
            sentences.append(
                f"The cohort lacks {plural(clock['absent'], 'CpG')} of {name}, for which β = "
                f"{clock['fill']} stands in. That shifts all its scores by an unknown amount, so "
                "use them only to compare this cohort's samples."
            )
        if clock["form"] == "sum" and not (clock["has_intercept"] or clock["title"]):
            sentences.append(
                f"{name} has no intercept and is no clock that methvar knows, so its score is a "
                "plain weighted sum. If it should be an age, check that its file is whole."
            )
        if filled := clock["much_filled"]:
            sentences.append(
                f"The cohort's means fill over {percent(MUCH_FILLED)} of the values of {name} in "
                f"{some(filled, _MOST_NAMED)}, which draws their scores towards the average. A "
                "higher `min_coverage` withholds them."
            )
        if clock["withheld"]:
            sentences.append(
                f"{name} is withheld for {some(clock['withheld'], _MOST_NAMED)}, with values at "
                f"under {percent(clock['min_coverage'])} of its CpGs."
            )
    return sentences


def _cautions(facts: dict[str, Any]) -> list[str]:
    sentences = []
    for entry in facts["settings"]["burdens"]:
        shared = {name: clock["in_burden"][entry] for name, clock in facts["clocks"].items()}
        if counts := [f"{count(n)} of {name}" for name, n in shared.items() if n]:
            sentences.append(
                f"The burden of {entry} counts CpGs of the clocks ({series(counts)}), so these "
                "agree with it partly by construction."
            )
    if hidden := facts["settings"]["with_hidden_factors"]:
        sentences.append(f"The scores are not adjusted for the hidden factors of {series(hidden)}.")
    if facts["imputed"]:
        sentences.append(
            "The cohort is imputed, and the coverage counts imputed values as measured."
        )
    return sentences


def coverage(results: Results) -> Table:
    scores, rows = read_scores(results), []
    for name, clock in results.facts["clocks"].items():
        present = f"{count(clock['cpgs'] - clock['absent'])} of {count(clock['cpgs'])}"
        lowest = f"{scores[f'{name}_coverage'].min():.1%}"
        known = clock["title"] or "your own"
        rows.append([name, known, clock["form"], present, lowest, amount(scores[name].median())])
    headings = ["Column", "Clock", "Form", "CpGs in the cohort", "Lowest coverage", "Median score"]
    return Table(headings, rows, text=(1, 2, 3))


def stand_ins(clock: dict[str, Any]) -> str:
    """For the methods: what became of CpGs and values that are missing."""
    if clock["form"] not in ("sum", "horvath"):
        return "Each sample was scored on the CpGs that it has." * bool(
            clock["absent"] + clock["gaps"]
        )
    fill = clock["fill"]
    source = f"β = {fill}" if clock["fill_is_number"] else f"the values in {file_name(fill or '')}"
    sentences = {
        f"The absent CpGs were given {source}.": clock["absent"],
        f"The cohort's mean at the CpG filled {plural(clock['gaps'], 'missing value')}.": clock[
            "gaps"
        ],
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def tested_rows(results: Results) -> list[list[str]]:
    return [
        [
            test.clock,
            _subject(test),
            "" if pd.isna(test.adjusted_for) else test.adjusted_for,
            count(test.samples),
            _effect(test, results.facts),
            *map(p_value, (test.p, test.q)),
        ]
        for test in results.table("tests.tsv").itertuples()
    ]


def findings(results: Results) -> Findings:
    facts, tests = results.facts, results.table("tests.tsv")
    tests["significant"] = tests["q"] < facts["fdr"]
    subjects = [
        x for _, x in tests.groupby(["against", "analysis", "groups"], sort=False, dropna=False)
    ]
    subjects.sort(
        key=lambda own: (own["against"].iloc[0] in ("age", "burden"), not own["significant"].any())
    )
    sentences = [_sentences(own, facts) for own in subjects]
    untested = (
        f"The samples were scored on {series(facts['clocks'])}, with nothing to test them against."
    )
    return Findings(
        title="epigenetic clocks",
        heading=f"Clocks {results.name}",
        about=scope(results, plural(len(results.table("scores.tsv")), "sample")),
        caveats=_caveats(facts),
        headline=sentences[:_MOST_NAMED] or [untested],
        details=sentences,
        table=coverage(results),
        cautions=_cautions(facts),
    )
