"""Checks an analysis of field defects against the comparisons and cohorts that it names."""

import numpy as np

from methvar.analyses.context import Context
from methvar.analyses.field_defects.outcome_checks import check_outcome
from methvar.analyses.progression.checks import require_two_groups
from methvar.engine.design import Settings
from methvar.engine.sharing import individuals
from methvar.errors import InputError, placed
from methvar.stats.deviation import FEWEST_CONTROLS


def _require_controls(comparison: str, controls: int) -> None:
    if controls <= FEWEST_CONTROLS:
        raise InputError(
            f"'{comparison}' has {controls} usable controls. Scoring each against the others "
            f"needs at least {FEWEST_CONTROLS + 1}."
        )


def _check_validation(name: str, settings: Settings, context: Context) -> None:
    names = settings["discovery"], name
    designs = [context.designs.get(("comparisons", comparison)) for comparison in names]
    if designs[0] is None or designs[1] is None:
        return
    cohorts = [
        "" if settings["shared_ids"] else context.entry("comparisons", x)["cohort"] for x in names
    ]
    earlier, people = individuals([designs[0], designs[1]], cohorts)
    new = ~np.isin(people, earlier)
    try:
        codes = designs[1].subset(new).codes
    except InputError:
        raise InputError(
            f"'{name}' shares {(~new).sum()} of its {len(new)} samples, by sample or patient id, "
            "with the discovery, and too few are left. Name a comparison on other people; or none, "
            "for cross-validation; or set `shared_ids: false` if the ids match by coincidence."
        ) from None
    _require_controls(name, (codes == 0).sum())


def check(name: str, settings: Settings, context: Context) -> None:
    discovery = settings["discovery"]
    for comparison in (discovery, *settings["later"], *settings["validate"]):
        require_two_groups(comparison, context)
    if discovery in settings["later"]:
        raise InputError(f"'{discovery}' is the discovery. Remove it from `later`.")
    if design := context.designs.get(("comparisons", discovery)):
        _require_controls(discovery, (design.codes == 0).sum())
    for comparison in settings["validate"]:
        with placed("validate"):
            _check_validation(comparison, settings, context)
    for cohort in settings["outcome"]:
        with placed("outcome"):
            context.entry("cohorts", cohort)
            if cohort == context.entry("comparisons", discovery)["cohort"]:
                raise InputError(f"'{cohort}' is the discovery's own cohort. Name another.")
    check_outcome(settings, context)
