"""Quality control has no keys of its own, and runs for every cohort."""

from methvar.analyses.context import Context, Planned
from methvar.cohort.settings import CohortSettings
from methvar.engine.settings import CohortColumns


def check(name: str, settings: CohortSettings, context: Context) -> Planned:
    return Planned(CohortColumns.of(settings).without("batches"), [name])
