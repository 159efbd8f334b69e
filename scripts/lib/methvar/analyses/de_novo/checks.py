"""Checks a comparison's search for regions."""

from methvar.analyses.context import Context, Needs, Planned
from methvar.analyses.de_novo.settings import CheckedDeNovo
from methvar.analyses.regions.settings import RegionsSettings
from methvar.errors import placed


def needs(settings: RegionsSettings, context: Context) -> Needs:
    """Genes and islands come with a platform's manifest, but the search can do without."""
    cohort = context.cohort(settings.cohort)
    has_manifest = cohort.given("platform", "geo", "idat") and not cohort.own_annotation.paths()
    return {settings.cohort: {"positions", "genes"} if has_manifest else {"positions"}}


def check(name: str, settings: RegionsSettings, context: Context) -> Planned:
    assert settings.regions
    with placed("regions"):
        checked = CheckedDeNovo.asked_by(context.comparison(name), settings.regions)
    design, tests = context.design("comparisons", name), ["mean", "variability"]
    return Planned(checked, [settings.cohort], design=design, cells={"test": tests})
