"""Whether a comparison's top probes move further in later disease."""

from methvar.analyses.feature import Feature
from methvar.analyses.progression import checks, columns, figures, text
from methvar.analyses.progression.settings import ProgressionSettings

PROGRESSION = Feature(
    name="progression",
    settings=ProgressionSettings,
    check=checks.check,
    tables={"progression": columns.TABLES},
    findings=text.findings,
    figures=[figures.ppv],
    text=text,
)
