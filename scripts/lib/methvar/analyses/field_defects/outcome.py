"""The scores against clinical columns and survival, from sample sets to tables."""

from typing import Any

import pandas as pd

from methvar.analyses.field_defects.clinical import clinical_tables
from methvar.analyses.field_defects.columns import OUTCOME_TABLES
from methvar.analyses.field_defects.follow_up import event_cells, event_column
from methvar.analyses.field_defects.outcome_sets import SampleSet, headline_score
from methvar.analyses.field_defects.settings import Survival
from methvar.analyses.field_defects.survival import survival_tables
from methvar.io.settings import Cells
from methvar.io.sheet import Sheet


def _lacking(sets: list[SampleSet], columns: Cells) -> dict[str, list[str]]:
    absent = {s.cohort: [str(x) for x in columns if not s.sheet.has_column(x)] for s in sets}
    return {cohort: list(dict.fromkeys(names)) for cohort, names in absent.items() if names}


def _coding(sheet: Sheet, survival: Survival) -> dict[str, list[str]]:
    is_event = event_cells(sheet, survival)
    cells = event_column(sheet, survival)
    return {"event": sorted(set(cells[is_event])), "censored": sorted(set(cells[~is_event]))}


def _readings(sets: list[SampleSet], columns: Cells) -> dict[str, str]:
    found: dict[str, dict[str, None]] = {}
    for sheet in {samples.cohort: samples.sheet for samples in sets}.values():
        for name in (name for name in columns if sheet.has_column(name)):
            found.setdefault(str(name), {})[sheet.reading(sheet.values(name))] = None
    return {name: " or ".join(readings) for name, readings in found.items()}


def outcome(
    sets: list[SampleSet], classes: dict[str, int], clinical: Cells, survival: Survival | None
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    headline = headline_score(classes)
    needed, covariates = (survival.columns, survival.covariates) if survival else ((), ())
    stage = "later" if any(samples.role == "later" for samples in sets) else "at_risk"
    tumours = [samples for samples in sets if samples.role in (stage, "outcome")]
    followed, codings = [], {}
    parts: dict[str, list] = {"survival": [], "survival_groups": [], "kaplan_meier": []}
    for samples in tumours:
        if survival and all(map(samples.sheet.has_column, needed)):
            followed.append(samples)
            codings[samples.cohort] = _coding(samples.sheet, survival)
            for name, table in survival_tables(samples, survival, headline):
                parts[name].append(table.assign(**samples.about))
    tables = clinical_tables(sets, clinical, headline)
    tables |= {name: OUTCOME_TABLES.stacked(f"{name}.tsv", own) for name, own in parts.items()}
    return tables, {
        "headline": headline,
        "clinical": [str(name) for name in clinical],
        "survival": survival or {},
        "readings": _readings(sets, clinical) | _readings(followed, covariates),
        "codings": codings,
        "lacking": _lacking(sets, clinical) | _lacking(followed, clinical + covariates),
        "without_follow_up": _lacking(tumours, needed),
    }
