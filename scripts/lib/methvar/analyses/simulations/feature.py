"""The papers' simulation studies, and the plan of a new study."""

from methvar.analyses.feature import Feature
from methvar.analyses.simulations import checks, columns, figures, text
from methvar.analyses.simulations.settings import SimulationSettings

SIMULATIONS = Feature(
    name="simulations",
    settings=SimulationSettings,
    check=checks.check,
    tables={"simulation": columns.TABLES},
    findings=text.findings,
    figures=[figures.model, figures.errors, figures.power],
    text=text,
    stands_alone=True,
)
