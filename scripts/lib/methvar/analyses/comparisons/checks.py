"""Checks a comparison against its cohort's sheet."""

from methvar.analyses.context import Context
from methvar.engine.design import Settings
from methvar.engine.from_sheet import build_design
from methvar.engine.methods.registry import chosen_methods
from methvar.errors import InputError, choices, listing

_FEWEST_PERMUTATIONS = 20
_WAYS_TO_COMPARE = ({"group", "reference", "case"}, {"group", "levels"}, {"exposure"})


def check_covariate_types(settings: Settings) -> None:
    covariates = [str(column) for column in settings["covariates"]]
    for column in settings["covariate_types"]:
        if column not in covariates:
            raise InputError(
                f"covariate_types: '{column}' is no covariate. {choices(column, covariates)}"
            )


def check(name: str, settings: Settings, context: Context) -> None:
    cohort = context.entry("cohorts", settings["cohort"])
    given = set(settings) & set().union(*_WAYS_TO_COMPARE)
    if given not in _WAYS_TO_COMPARE:
        raise InputError(
            "give `group` with `reference` and `case`; or `group` with `levels`; or `exposure` "
            f"alone. It has {listing(sorted(given))}."
        )
    if 0 < settings.get("permutations", 0) < _FEWEST_PERMUTATIONS:
        raise InputError(f"permutations: must be at least {_FEWEST_PERMUTATIONS}, or 0 for none.")
    if settings["paired"] and ("exposure" in given or len(settings.get("levels", "")) > 2):
        raise InputError("`paired` needs two groups: give `reference` and `case`.")
    check_covariate_types(settings)
    settings |= {key: cohort[key] for key in ("patient", "batches", "sex") if key in cohort}
    if sheet := context.sheets.get(settings["cohort"]):
        design = context.designs["comparisons", name] = build_design(settings, sheet)
        chosen_methods(settings, design)
