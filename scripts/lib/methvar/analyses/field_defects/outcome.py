"""The scores against clinical columns and survival, from sample sets to tables."""

from typing import Any

import pandas as pd

from methvar.analyses.field_defects.clinical import clinical_tables
from methvar.analyses.field_defects.outcome_columns import (
    event_cells,
    event_column,
    follow_up_columns,
)
from methvar.analyses.field_defects.outcome_sets import SampleSet, headline_score
from methvar.analyses.field_defects.survival import survival_tables
from methvar.engine.design import Settings
from methvar.io.sheet import Level, Sheet


def _lacking(sets: list[SampleSet], columns: list[Level]) -> dict[str, list[str]]:
    absent = {s.cohort: [str(x) for x in columns if not s.sheet.has_column(x)] for s in sets}
    return {cohort: list(dict.fromkeys(names)) for cohort, names in absent.items() if names}


def _coding(sheet: Sheet, survival: Settings) -> dict[str, list[str]]:
    is_event = event_cells(sheet, survival)
    cells = event_column(sheet, survival)
    return {"event": sorted(set(cells[is_event])), "censored": sorted(set(cells[~is_event]))}


def _readings(sets: list[SampleSet], columns: list[Level]) -> dict[str, str]:
    found: dict[str, dict[str, None]] = {}
    for sheet in {samples.cohort: samples.sheet for samples in sets}.values():
        for name in (name for name in columns if sheet.has_column(name)):
            found.setdefault(str(name), {})[sheet.reading(sheet.values(name))] = None
    return {name: " or ".join(readings) for name, readings in found.items()}


def outcome(
    sets: list[SampleSet], classes: dict[str, int], clinical: list[Level], survival: Settings | None
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    headline, survival = headline_score(classes), survival or {}
    stage = "later" if any(samples.role == "later" for samples in sets) else "at_risk"
    tumours = [samples for samples in sets if survival and samples.role in (stage, "outcome")]
    needed = follow_up_columns(survival)
    followed = [s for s in tumours if all(s.sheet.has_column(name) for name in needed)]
    covariates = survival.get("covariates", [])
    tables = clinical_tables(sets, clinical, headline)
    tables |= survival_tables(followed, survival, headline)
    return tables, {
        "headline": headline,
        "clinical": [str(name) for name in clinical],
        "survival": survival,
        "readings": _readings(sets, clinical) | _readings(followed, covariates),
        "codings": {samples.cohort: _coding(samples.sheet, survival) for samples in followed},
        "lacking": _lacking(sets, clinical) | _lacking(followed, clinical + covariates),
        "without_follow_up": _lacking(tumours, needed),
    }
