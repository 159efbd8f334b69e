"""Where a cohort comes from, and what its settings ask to be done to it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from methvar.cohort.settings import CellTypes, CheckedCohort
from methvar.errors import InputError, placed
from methvar.io import sheet_edits
from methvar.io.annotation.downloads import Mirrors
from methvar.io.annotation.load import load_annotation
from methvar.io.annotation.model import Annotation, Need
from methvar.io.annotation.own import open_own
from methvar.io.download import Downloads
from methvar.io.geo.series import Series, fetch_parts, plan_series, series_sheet
from methvar.io.geo.site import Site
from methvar.io.idat_files import check_chips, find_idats, sheet_of_folder
from methvar.io.parts import Part, Source
from methvar.io.sample_files import find_coverage_files
from methvar.io.sheet import Sheet, read_sheet

LOCAL_SOURCES: tuple[Source, ...] = ("betas", "m_values", "signals", "idat", "bismark")
STEPS = ("noob", "swan", "bmiq")


class Origin:
    """Everything but `parts` and `annotation` is quick, and reads no measured values."""

    def __init__(self, settings: CheckedCohort) -> None:
        self.settings = settings
        self._downloads = Downloads(Path(settings.cache))
        self._site = Site(settings.geo, settings.geo_url, self._downloads) if settings.geo else None
        self.annotation = cache(self._read_annotation)

    @cached_property
    def series(self) -> Series | None:
        own, site = self.settings, self._site
        return plan_series(site, own.geo_platform, own.platform, own.geo_file) if site else None

    @property
    def source(self) -> Source:
        if self.series:
            return self.series.source
        return next(source for source in LOCAL_SOURCES if self.settings.given(source))

    @property
    def path(self) -> Path:
        return Path(getattr(self.settings, self.source))

    @property
    def reads_idats(self) -> bool:
        """Whether methvar does, and not a user's command."""
        return self.source == "idat" and self.settings.command is None

    @cached_property
    def listed(self) -> Sheet:
        """Every sample, those that `exclude` names included."""
        own = self.settings
        local = read_sheet(Path(own.samples), own.sample_id) if own.samples else None
        if self._site:
            served = series_sheet(self._site, own.geo_platform, own.platform, own.geo_where or {})
            return sheet_edits.joined(served, local) if local else served
        if local is None and self.source != "idat":
            raise InputError("add `samples`, the path of the sample sheet.")
        return local or sheet_of_folder(self.path, own.sample_id)

    @cached_property
    def excluded(self) -> list[str]:
        listed = self.listed  # may download, and a failure there is no fault of this key
        with placed("exclude"):
            return sheet_edits.excluded(listed, self.settings.exclude)

    @cached_property
    def unedited(self) -> Sheet:
        return replace(self.listed, table=self.listed.table.drop(index=self.excluded))

    @cached_property
    def edited(self) -> Sheet:
        """Every sample, under the config's columns and levels."""
        sheet = self.listed
        with placed("rename"):
            sheet = sheet_edits.renamed(sheet, self.settings.rename)
        with placed("recode"):
            sheet = sheet_edits.recoded(sheet, self.settings.recode)
        if isinstance(self.settings.labels, Mapping):
            with placed("labels"):
                sheet = sheet_edits.labelled(sheet, self.settings.labels)
        with placed("column_types"):
            return sheet.with_types(self.settings.column_types)

    @cached_property
    def sheet(self) -> Sheet:
        return replace(self.edited, table=self.edited.table.drop(index=self.excluded))

    @cached_property
    def idats(self) -> dict[str, tuple[Path, Path]]:
        """The local ones."""
        return find_idats(self.path, self.unedited) if self.settings.idat else {}

    @cached_property
    def coverage_files(self) -> dict[str, Path]:
        """Empty unless `bismark` is a folder."""
        if not self.settings.bismark or not self.path.is_dir():
            return {}
        return find_coverage_files(self.path, self.listed, list(self.unedited.table.index))

    @cached_property
    def platforms(self) -> list[str | None]:
        if self.series:
            return [*self.series.platforms] or [None]
        stated, read = self.settings.platform, check_chips(self.idats) if self.idats else None
        if stated and read and stated != read:
            raise InputError(
                f"`platform` is {stated}, but the IDATs are {read} arrays. Correct it."
            )
        return [stated or read]

    def steps(self, platform: str | None) -> list[str]:
        """Raw values are normalised by default, and values that came as betas are not."""
        if self.settings.normalise is not None or self.settings.command is not None:
            return [step for step in STEPS if step in (self.settings.normalise or ())]
        if self.source not in ("idat", "signals"):
            return []
        designs_known = platform or "design" in open_own(self.settings.own_annotation).gives
        bmiq = ["bmiq"] if designs_known and platform != "27k" else []
        return ["noob", *bmiq] if self.source == "idat" else bmiq

    def needs(self, platform: str | None) -> set[Need]:
        if self.source == "bismark":  # its files, or the cohort it is mapped to, give positions
            return set()
        filters, everything = self.settings.filters, self.settings.full_annotation
        sites = ((self.settings.cell_types or CellTypes()).sites or "").lower()
        wanted: dict[Need, Any] = {
            "addresses": self.reads_idats,
            "design": "bmiq" in self.steps(platform),
            "positions": everything or filters.chromosomes or ".bed" in sites or "peak" in sites,
            "genes": everything,
            "tss": everything,
            "snp": everything or filters.snps,
            "cross_reactive": everything or filters.cross_reactive,
        }
        needs = {need for need, is_wanted in wanted.items() if is_wanted}
        return needs | set(self.settings.analysis_needs)

    def _read_annotation(self, platform: str | None) -> Annotation | None:
        """Downloads only what is needed and not among the user's files."""
        files, needs = self.settings.own_annotation, self.needs(platform)
        if not needs and not files.paths():
            return None
        mirrors = Mirrors(self.settings.geo_url, self.settings.annotation_url)
        return load_annotation(files, platform, needs, mirrors, self._downloads.fetch)

    def parts(self) -> list[Part]:
        samples = list(self.unedited.table.index)
        if self.series:
            return fetch_parts(self.series, samples, self._downloads)
        if self.idats:
            return [Part("idat", samples, self.platforms[0], idats=self.idats)]
        return [Part(self.source, samples, self.platforms[0], self.path)]
