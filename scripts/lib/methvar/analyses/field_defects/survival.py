"""Survival against each score: two groups by PAM, and Cox on the score itself."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.field_defects.columns import OUTCOME_TABLES
from methvar.analyses.field_defects.follow_up import follow_up
from methvar.analyses.field_defects.outcome_sets import SampleSet, losses
from methvar.analyses.field_defects.settings import Survival
from methvar.stats.arrays import Array
from methvar.stats.cox import cox, hazard_ratio, proportional_hazards, residual_p
from methvar.stats.multiple import benjamini_hochberg
from methvar.stats.pam import pam
from methvar.stats.survival import kaplan_meier, log_rank

# Below these, the tests' large-sample p-values cannot be trusted.
FEWEST_EVENTS, FEWEST_IN_GROUP, FEWEST_EVENTS_PER_TERM = 5, 5, 2
_PROPORTIONAL_FROM = 0.05


def with_groups(patients: pd.DataFrame) -> pd.DataFrame:
    score = patients["score_value"].to_numpy()
    medoids = score[pam(np.abs(score[:, None] - score), 2)]
    return patients.assign(group=np.where(medoids > medoids.min(), "high", "low"))


def _obstacle(patients: pd.DataFrame) -> str | None:
    events = int(patients["event"].sum())
    if patients.empty:
        return "no patient has a score, a time and an event status"
    if events < FEWEST_EVENTS:
        return f"it needs {FEWEST_EVENTS} events, and there are {events or 'none'}"
    return "the score is the same in all" if patients["score_value"].nunique() < 2 else None


def _complete(samples: SampleSet, table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    patients, lost = samples.usable(table)
    patients = patients.iloc[:, :3].rename(columns={"score": "score_value"})
    sizes = {"patients": len(patients), "events": int(patients["event"].sum())}
    return patients, sizes | losses(lost)


def two_groups(patients: pd.DataFrame) -> dict[str, Any]:
    scores = patients.groupby("group")["score_value"]
    found = {"cut": (scores.max()["low"] + scores.min()["high"]) / 2}
    if (smaller := scores.size().min()) < FEWEST_IN_GROUP:
        return found | {"reason": f"PAM sets only {smaller} apart; a group needs {FEWEST_IN_GROUP}"}
    time, event, group = (patients[name].to_numpy() for name in ("time", "event", "group"))
    chi2, published = log_rank(time, event, group)
    # Chi-squared is liberal where one group is small.
    p = np.maximum(published, residual_p(time, event, (group == "high")[:, None].astype(float)))
    reason = "the groups are never at risk together at an event" if np.isnan(p) else None
    return found | {"chi2": chi2, "p": p, "p_published": published, "reason": reason}


def _over_time(time: Array, event: Array, terms: Array) -> dict[str, float]:
    """Tests proportional hazards; where they fail, adds a ratio for each half of the events."""
    found = {
        "ph_p": proportional_hazards(time, event, terms, [0])[1],
        "ph_global_p": proportional_hazards(time, event, terms, list(range(terms.shape[1])))[1],
    }
    if found["ph_p"] < _PROPORTIONAL_FROM:
        found["midpoint"] = np.median(time[event == 1])
        late = time > found["midpoint"]
        for name, events in {"hr_early": event * ~late, "hr_late": event * late}.items():
            if events.sum() >= max(FEWEST_EVENTS, FEWEST_EVENTS_PER_TERM * terms.shape[1]):
                found[name] = cox(time, events, terms)["hr"][0]
    return found


def _hazard(patients: pd.DataFrame, sd: float, covariates: pd.DataFrame) -> dict[str, Any]:
    if reason := _obstacle(patients):
        return {"reason": reason}
    terms = (patients[["score_value"]] / sd).to_numpy()
    if len(covariates.columns):
        coded = pd.get_dummies(covariates.loc[patients.index], drop_first=True, dtype=float)
        terms = np.hstack([terms, coded.loc[:, coded.nunique() > 1].to_numpy(float)])
    found = {"terms": terms.shape[1], "sd": sd}
    if patients["event"].sum() < FEWEST_EVENTS_PER_TERM * terms.shape[1]:
        return found | {"reason": f"the events are too few for {terms.shape[1]} terms"}
    time, event = patients["time"].to_numpy(), patients["event"].to_numpy()
    fit = hazard_ratio(time, event, terms)
    if np.isnan(fit.p):
        return found | {"reason": "its terms are collinear, or order the events perfectly"}
    return found | fit._asdict() | _over_time(time, event, terms)


def _models(samples: SampleSet, known: pd.DataFrame, covariates: pd.DataFrame) -> list[dict]:
    patients, sizes = _complete(samples, known)
    sd, reason = patients["score_value"].std(), _obstacle(patients)
    split = {"reason": reason} if reason else two_groups(with_groups(patients))
    rows = [
        {"model": "log-rank"} | sizes | split,
        {"model": "Cox"} | sizes | _hazard(patients, sd, covariates[[]]),
    ]
    if len(covariates.columns):
        complete, sizes = _complete(samples, pd.concat([known, covariates], axis=1))
        found = _hazard(complete, sd, covariates)
        if complete.empty and not reason:
            found = {"reason": "no patient has every covariate"}
        about = {"model": "adjusted Cox", "column": ", ".join(covariates.columns)}
        rows.append(about | sizes | found)
    return rows


def survival_tables(
    samples: SampleSet, survival: Survival, headline: str | None
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Parts of tables, by name: the headline score's groups and curves, and every score's tests."""
    sheet, rows = samples.sheet, []
    known = follow_up(sheet, survival).loc[samples.scores.index]
    listed = filter(sheet.has_column, survival.covariates)
    covariates = pd.DataFrame({str(x): sheet.values(x) for x in listed}, known.index)
    for score in dict.fromkeys(filter(None, [headline, *samples.scores])):
        scored = known.assign(score=samples.scores.get(score))
        patients = _complete(samples, scored)[0]
        about = {"score": score, "headline": score == headline}
        rows += [about | row for row in _models(samples, scored, covariates)]
        if score == headline and not _obstacle(patients):
            groups = with_groups(patients).reset_index(names="sample")
            yield "survival_groups", groups
            for group, members in groups.groupby("group"):
                curve = kaplan_meier(members["time"].to_numpy(), members["event"].to_numpy())
                yield "kaplan_meier", curve.assign(group=group)
    tests = OUTCOME_TABLES.frame("survival.tsv", rows)
    yield "survival", tests.assign(q=benjamini_hochberg(tests["p"]))
