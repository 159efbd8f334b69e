"""Checks a MethyLight analysis against its table."""

from methvar.analyses.context import Context, Planned
from methvar.analyses.methylight import simulated
from methvar.analyses.methylight.load import load
from methvar.analyses.methylight.settings import MethylightSettings, Wells
from methvar.errors import InputError, listing


def _check_model(settings: MethylightSettings) -> None:
    given = settings.given("case", "exposure", "group", "reference")
    if given not in (["case", "group", "reference"], ["exposure"]):
        raise InputError(
            "give `group` with `reference` and `case`, or `exposure` alone. "
            f"It has {listing(given)}."
        )
    if settings.paired and None in (settings.group, settings.patient):
        raise InputError("`paired` needs two groups, and the column of individuals as `patient`.")
    settings.require_consistent()
    if settings.window and settings.window % 2 == 0:
        raise InputError("`window` must be odd, so that a sample lies at its centre.")


def _check_wells(wells: Wells) -> None:
    if not wells.given("ct", "quantity"):
        raise InputError("wells: name the column of readings, as `ct` or `quantity`.")
    if wells.max_ct and wells.ct is None:
        raise InputError("wells: `max_ct` needs the column `ct`.")
    if wells.quantity is not None and wells.given("curves", "slope"):
        raise InputError(
            "wells: quantities need no curves. Remove `quantity`, or `curves` and `slope`."
        )


def check(name: str, settings: MethylightSettings, context: Context) -> Planned:
    paths = [path for path in (settings.table, settings.samples) if path]
    if settings.table == simulated.SIMULATED:
        defaults = simulated.GROUPS | {"dna": simulated.DNA}
        settings, paths = MethylightSettings.of(**defaults | settings.dump()), paths[1:]
    _check_model(settings)
    if settings.dna is not None and settings.dna_ct is not None:
        raise InputError("give `dna` or `dna_ct`, not both.")
    if settings.wells:
        _check_wells(settings.wells)
    assay, design = load(settings, context.study.seed)
    if assay.dna is None and (unused := settings.given("thresholds", "window")):
        raise InputError(f"{listing(unused)} needs the column of DNA: add `dna` or `dna_ct`.")
    if assay.pmr.loc[design.samples.index].isna().all(axis=None):
        raise InputError(f"{settings.table} has no PMR for the samples compared. Check `markers`.")
    return Planned(settings, files=list(map(context.own_file, paths)), design=design)
