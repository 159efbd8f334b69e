"""Hotspots of promoter methylation in a network (EpiMod)."""

from methvar.analyses.feature import Feature
from methvar.analyses.modules import checks, columns, figures, text
from methvar.analyses.modules.settings import ModulesSettings

MODULES = Feature(
    name="modules",
    settings=ModulesSettings,
    check=checks.check,
    tables={"modules": columns.TABLES},
    findings=text.findings,
    figures=[figures.networks, figures.heat_maps, figures.chance],
    text=text,
    part_of="enrichment",
    asked_by=lambda settings: settings.network,
)
