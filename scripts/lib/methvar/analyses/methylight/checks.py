"""Checks a MethyLight analysis against its table."""

from pathlib import Path

from methvar.analyses.comparisons.checks import check_covariate_types
from methvar.analyses.context import Context
from methvar.analyses.methylight import simulated
from methvar.analyses.methylight.load import load
from methvar.engine.design import Settings
from methvar.errors import InputError, listing

_WAYS_TO_COMPARE = ({"group", "reference", "case"}, {"exposure"})


def files(settings: Settings) -> list[str]:
    paths = [settings[key] for key in ("table", "samples") if key in settings]
    return [path for path in paths if path != simulated.SIMULATED]


def _check_model(settings: Settings) -> None:
    given = set(settings) & set().union(*_WAYS_TO_COMPARE)
    if given not in _WAYS_TO_COMPARE:
        raise InputError(
            "give `group` with `reference` and `case`, or `exposure` alone. "
            f"It has {listing(sorted(given))}."
        )
    if settings["paired"] and not {"group", "patient"} <= set(settings):
        raise InputError("`paired` needs two groups, and the column of individuals as `patient`.")
    check_covariate_types(settings)
    if settings.get("window", 1) % 2 == 0:
        raise InputError("`window` must be odd, so that a sample lies at its centre.")


def _check_wells(wells: Settings) -> None:
    if not {"ct", "quantity"} & set(wells):
        raise InputError("wells: name the column of readings, as `ct` or `quantity`.")
    if "max_ct" in wells and "ct" not in wells:
        raise InputError("wells: `max_ct` needs the column `ct`.")
    if "quantity" in wells and (wells["curves"] or "slope" in wells):
        raise InputError(
            "wells: quantities need no curves. Remove `quantity`, or `curves` and `slope`."
        )


def check(name: str, settings: Settings, context: Context) -> None:
    if settings["table"] == simulated.SIMULATED:
        settings |= (simulated.GROUPS | {"dna": simulated.DNA}) | settings
    for key in {"table", "samples"} & set(settings):
        settings[key] = str(Path(settings[key]).expanduser())
    _check_model(settings)
    if "dna" in settings and "dna_ct" in settings:
        raise InputError("give `dna` or `dna_ct`, not both.")
    if "wells" in settings:
        _check_wells(settings["wells"])
    assay, design = load(settings, context.study["seed"])
    context.designs["methylight", name] = design
    if assay.dna is None and (unused := {"window", "thresholds"} & set(settings)):
        raise InputError(
            f"{listing(sorted(unused))} needs the column of DNA: add `dna` or `dna_ct`."
        )
    if assay.pmr.loc[design.samples.index].isna().all(axis=None):
        raise InputError(
            f"{settings['table']} has no PMR for the samples compared. Check `markers`."
        )
