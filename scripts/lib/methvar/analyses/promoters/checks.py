"""Checks an analysis of promoters against its cohorts."""

from methvar.analyses.context import Context, Needs, Planned
from methvar.analyses.promoters.replication import shared_design
from methvar.analyses.promoters.settings import CheckedPromoters, PromotersSettings
from methvar.engine.from_sheet import level_design
from methvar.errors import InputError, placed


def needs(settings: PromotersSettings, context: Context) -> Needs:
    return {settings.cohort: {"positions", "tss"}}


def check(name: str, settings: PromotersSettings, context: Context) -> Planned | None:
    cohort = context.cohort(settings.cohort)
    with placed("regions"):
        files = list(map(context.own_file, settings.regions.values()))
    with placed("replicate"):
        patients = {other: context.cohort(other).patient for other in settings.replicate}
    checked = CheckedPromoters.of(
        settings, patient=cohort.patient, batches=cohort.batches, replicate_patients=patients
    )
    if not (sheet := context.sheets.get(settings.cohort)):
        return None
    design = level_design(checked, sheet)
    searches = tuple(
        comparison
        for comparison, own in context.entries["de_novo"].items()
        if own.cohort == settings.cohort and own.group and context.design("de_novo", comparison)
        if sheet.column(own.group).name == sheet.column(settings.group).name
    )
    for other in settings.replicate:
        with placed("replicate"):
            if other == settings.cohort:
                raise InputError(f"'{other}' is the cohort itself. Name another.")
            if other in context.sheets:
                shared_design(context.sheets[other], settings.group, design.labels, None)
    return Planned(
        checked.but(searches=searches),
        [settings.cohort, *settings.replicate],
        files=files,
        design=design,
        cells={"cohort": settings.replicate, "level": design.labels},
    )
