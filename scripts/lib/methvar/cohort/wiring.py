"""What a cohort's rules depend on."""

from dataclasses import dataclass
from pathlib import Path

from methvar.cohort.settings import CheckedCohort
from methvar.io.annotation.model import LIST_KEYS


@dataclass(frozen=True)
class Wiring:
    """Each rule gets only the settings that affect it, so that other edits do not rerun it."""

    store_settings: CheckedCohort
    files: list[Path]
    samples: int = 0
    files_digest: str = ""
    samples_digest: str = ""
    measure_digest: str = ""
    is_raw: bool = False
    downloads: bool = False
    purified: str | None = None
    map_to: str | None = None
    series_title: str = ""

    @property
    def measure_settings(self) -> CheckedCohort:
        """Only a user's `command` sees the sheet's columns."""
        own = self.store_settings.without(
            "impute", "neighbours", "cell_types", "full_annotation", "analysis_needs"
        )
        own = own.but(
            filters=own.filters.without("probe_failures", "chromosomes", *LIST_KEYS.values()),
            annotation=own.own_annotation.without("tss", *LIST_KEYS.values()),
        )
        if own.command is None:
            return own.without("labels", "rename", "recode", "column_types")
        return own
