"""What a cohort's rules depend on."""

from dataclasses import dataclass
from pathlib import Path

from methvar.cohort.settings import AnnotationFiles, CheckedCohort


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
        flags = ("snps", "cross_reactive", "masks")
        own = own.but(
            filters=own.filters.without("probe_failures", "chromosomes", *flags),
            annotation=(own.annotation or AnnotationFiles()).without("tss", *flags),
        )
        if own.command is None:
            return own.without("labels", "rename", "recode", "column_types")
        return own
