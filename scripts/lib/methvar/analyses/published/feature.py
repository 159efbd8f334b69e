"""A paper's figures beside the run's."""

from methvar.analyses.feature import Feature
from methvar.analyses.published import checks, columns, text
from methvar.analyses.published.settings import PublishedSettings

PUBLISHED = Feature(
    name="published",
    settings=PublishedSettings,
    check=checks.check,
    tables={"published": columns.TABLES},
    findings=text.findings,
    text=text,
    checked_last=True,
)
