"""Where a comparison's hits lie."""

from methvar.analyses.enrichment import checks, columns, figures, text
from methvar.analyses.enrichment.settings import EnrichmentSettings
from methvar.analyses.feature import Feature

ENRICHMENT = Feature(
    name="enrichment",
    settings=EnrichmentSettings,
    check=checks.check,
    tables={"enrichment": columns.TABLES},
    findings=text.findings,
    figures=[
        figures.locations,
        figures.sites,
        figures.shifts,
        figures.gene_sets,
        figures.manhattan,
        figures.explained,
    ],
    text=text,
    needs=checks.needs,
)
