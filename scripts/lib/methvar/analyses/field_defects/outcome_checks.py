"""Checks the clinical and survival columns of an analysis of field defects."""

from collections.abc import Iterable

from methvar.analyses.context import Context
from methvar.analyses.field_defects.outcome_columns import (
    event_cells,
    follow_up,
    follow_up_columns,
    times,
)
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.errors import InputError, Problems, placed
from methvar.io.sheet import Level, Sheet


def _cohorts(comparisons: Iterable[str], context: Context) -> list[str]:
    return [context.comparison(name).cohort for name in comparisons]


def _holding(column: Level, cohorts: list[str], context: Context) -> list[Sheet]:
    """A column may be absent from some of the cohorts, but not from all."""
    sheets = [context.sheets[name] for name in dict.fromkeys(cohorts) if name in context.sheets]
    holding = [sheet for sheet in sheets if sheet.has_column(column)]
    if not holding and all(name in context.sheets for name in cohorts):
        sheets[0].column(column)  # raises, with the nearest name
    return holding


def check_outcome(settings: FieldDefectsSettings, context: Context) -> None:
    problems, survival = Problems(), settings.survival
    discovery = _cohorts([settings.discovery], context)
    tumours = [*(_cohorts(settings.later, context) or discovery), *settings.outcome]
    for column in settings.clinical:
        with problems.at("clinical"):
            for sheet in _holding(column, discovery + tumours, context):
                sheet.values(column)
    if survival:
        for column in survival.time:
            with problems.at("survival: time"):
                for sheet in _holding(column, tumours, context):
                    times(sheet, column)
        with problems.at("survival: event"):
            for sheet in _holding(survival.event, tumours, context):
                event_cells(sheet, survival)
        for column in survival.covariates:
            with problems.at("survival: covariates"):
                if column in follow_up_columns(survival):
                    raise InputError(f"'{column}' is the outcome itself. Remove it.")
                for sheet in _holding(column, tumours, context):
                    sheet.values(column)
    problems.raise_any()
    if not survival:
        return
    with placed("survival: time"):
        for sheet in _holding(survival.event, tumours, context):
            if all(sheet.has_column(column) for column in survival.time):
                follow_up(sheet, survival)
