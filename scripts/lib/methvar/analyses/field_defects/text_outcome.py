"""Clinical association and survival in plain sentences."""

from typing import Any

import pandas as pd

from methvar.io.results import Results
from methvar.io.tables import read_json
from methvar.render.words import number, p_value, plural, series

ALPHA, _MOST_NAMED = 0.05, 4
NO_HEADLINE = "No hypervariable probe was selected, so there is no headline score"


def outcome_facts(results: Results) -> dict[str, Any]:
    return read_json(results.folder / "outcome.json")


def score_name(score: str) -> str:
    kind, _, probes = score.partition("_")
    if kind == "burden":
        return "adjusted burden" if probes else kind
    return f"{'z-score' if kind == 'z' else kind} ({probes.replace('_', ', ')})"


def is_proportional(row: Any) -> bool:
    """The analysis splits the follow-up at a `midpoint` only where proportional hazards fail."""
    return bool(pd.isna(row.midpoint))


def hazard_ratio(row: Any) -> str:
    return f"{number(row.hr)} ({number(row.low)} to {number(row.high)}, p = {p_value(row.p)})"


def _effect(row: Any) -> str:
    if is_proportional(row):
        return (
            f"the hazard ratio per SD is {hazard_ratio(row)}, and proportional hazards are not "
            f"rejected (p = {p_value(row.ph_p)})"
        )
    text = (
        f"the test of a link gives p = {p_value(row.p)}, but proportional hazards are rejected "
        f"(p = {p_value(row.ph_p)}), so no single hazard ratio is given"
    )
    if pd.isna(row.hr_early) or pd.isna(row.hr_late):
        return text
    return (
        f"{text}; per SD it is {number(row.hr_early)} up to time {row.midpoint:,g} and "
        f"{number(row.hr_late)} after"
    )


def _left_out(row: Any) -> str:
    return f"; left out: {row.left_out_why}" if row.left_out else ""


def outcome_account(results: Results) -> list[str]:
    """How the clinical columns were read, and which samples each headline test lost."""
    readings = [f"{name} as {how}" for name, how in outcome_facts(results)["readings"].items()]
    sentences = [f"The clinical and survival tests read {'; '.join(readings)}."] * bool(readings)
    survival = results.table("survival.tsv").query("model != 'log-rank'")
    tests = pd.concat([results.table("clinical.tsv"), survival.assign(column=survival["model"])])
    losing = tests[tests["headline"].eq(True) & (tests["left_out"] > 0)]
    for label, rows in losing.groupby("set", sort=False):
        parts = "; ".join(f"{row.column} ({row.left_out_why})" for row in rows.itertuples())
        sentences.append(f"Samples of {label} were left out of these tests: {parts}.")
    return sentences


def outcome_findings(results: Results) -> list[str]:
    facts, sentences = outcome_facts(results), []
    if facts["clinical"]:
        sentences += _clinical(results.table("clinical.tsv"))
    if facts["survival"] and not facts["headline"]:
        sentences.append(f"{NO_HEADLINE} to test against survival.")
    for label, rows in results.table("survival.tsv").groupby("set", sort=False):
        sentences += _headline(str(label), rows[rows["headline"]])
        others = rows[~rows["headline"] & (rows["q"] < ALPHA)]["score"].unique()
        if len(others):
            names = series(map(score_name, others))
            sentences.append(f"Linked with survival in {label} at q < {ALPHA}: {names}.")
    for cohort, coding in facts["codings"].items():
        if "event_levels" in facts["survival"]:
            event, censored = (series(coding[key] or ["nothing"], "or") for key in coding)
            sentences.append(f"In {cohort}, {event} counts as an event and {censored} as censored.")
    for cohort, names in facts["lacking"].items():
        missing = series(names, "or")
        sentences.append(f"Cohort {cohort} has no column {missing}, so its tests do without.")
    for cohort in facts["without_follow_up"]:
        sentences.append(f"Survival is not tested in {cohort}, for want of a time or event column.")
    return sentences


def _clinical(tests: pd.DataFrame) -> list[str]:
    made, sentences = tests.dropna(subset="p"), []
    passing = made[made["q"] < ALPHA].sort_values("p", kind="stable")
    if len(made):
        columns, verb = series(made["column"].unique()), "pass" if len(passing) > 1 else "passes"
        sentence = (
            f"Of {plural(len(made), 'test')} of the scores against {columns}, "
            f"{len(passing) or 'none'} {verb} q < {ALPHA}"
        )
        named = [
            f"{row.column} with {score_name(row.score)} in {row.set} (q = {p_value(row.q)})"
            for row in passing.drop_duplicates(["set", "column"]).head(_MOST_NAMED).itertuples()
        ]
        sentences.append(sentence + (f", led by {series(named)}." if named else "."))
    untested = tests[tests.groupby(["set", "column"])["p"].transform("count") == 0]
    for (label, reason), rows in untested.groupby(["set", "reason"], sort=False):
        sentences.append(
            f"No test of {series(rows['column'].unique(), 'or')} in {label}: {reason}."
        )
    return sentences


def _headline(label: str, rows: pd.DataFrame) -> list[str]:
    if rows.empty:
        return []
    split, alone, *adjusted = rows.itertuples()
    sizes = f"{plural(alone.patients, 'patient')}, {plural(alone.events, 'event')}"
    start = f"In {label} ({sizes}{_left_out(alone)})"
    if pd.isna(alone.p):
        return [f"{start}, no hazard ratio can be given: {alone.reason}."]
    link = "shows no clear link with survival"
    if alone.p < ALPHA:
        way = f"goes with {'shorter' if alone.hr > 1 else 'longer'}"
        link = f"{way if is_proportional(alone) else 'is linked with'} survival"
    elif not is_proportional(alone):
        link = "shows no clear link with survival over the whole follow-up"
    text = f"{start}, a higher {score_name(alone.score)} {link}: {_effect(alone)}."
    for row in adjusted:
        if pd.isna(row.p):
            text += f" There is no fit with covariates: {row.reason}."
        else:
            sizes = plural(row.patients, "patient") + _left_out(row)
            text += f" With covariates ({sizes}), {_effect(row)}."
    if pd.isna(split.p):
        return [f"{text} There is no log-rank test: {split.reason}."]
    return [f"{text} Between its two PAM groups, log-rank p = {p_value(split.p)}."]
