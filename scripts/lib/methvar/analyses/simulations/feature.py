"""The papers' simulation studies, and the plan of a new study."""

from methvar.analyses.feature import Feature
from methvar.analyses.simulations import checks, columns, text
from methvar.analyses.simulations.settings import SimulationSettings
from methvar.render.drawers import drawn_in

SIMULATIONS = Feature(
    name="simulations",
    settings=SimulationSettings,
    check=checks.check,
    tables={"simulation": columns.TABLES},
    findings=text.findings,
    figures=drawn_in("simulations.figures", "model errors power"),
    text=text,
    stands_alone=True,
)
