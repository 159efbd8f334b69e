"""The quality control of each cohort."""

from methvar.analyses.feature import Feature
from methvar.analyses.qc import checks, columns, figures, text
from methvar.cohort.settings import CohortSettings

QC = Feature(
    name="qc",
    settings=CohortSettings,
    check=checks.check,
    tables={"qc": columns.TABLES, "store_cohort": columns.MEASURED_TABLES},
    findings=text.findings,
    figures=[figures.densities, figures.arrays, figures.sex, figures.identity, figures.components],
    text=text,
    part_of="cohorts",
)
