"""Where a cohort comes from, and what its settings ask to be done to it."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from methvar.errors import InputError, placed
from methvar.io import sheet_edits
from methvar.io.annotation.load import Mirrors, load_annotation, own_files
from methvar.io.annotation.model import Annotation, Need
from methvar.io.annotation.own import open_own
from methvar.io.download import Downloads
from methvar.io.geo.series import Series, fetch_parts, plan_series, series_sheet
from methvar.io.idat_files import check_chips, find_idats, sheet_of_folder
from methvar.io.parts import Part, Source
from methvar.io.sample_files import find_coverage_files
from methvar.io.sheet import Sheet, read_sheet

LOCAL_SOURCES: tuple[Source, ...] = ("betas", "m_values", "signals", "idat", "bismark")
STEPS = ("noob", "swan", "bmiq")


class Origin:
    """Everything but `parts` and `annotation` is quick, and reads no measured values.

    `settings` is a cohort's block, with the study's `geo_url`, `annotation_url` and `cache`.
    """

    def __init__(self, settings: Any) -> None:
        self.settings = settings
        self._downloads = Downloads(Path(settings["cache"]))

    @cached_property
    def series(self) -> Series | None:
        if "geo" not in self.settings:
            return None
        return plan_series(self.settings, self.settings["geo_url"], self._downloads)

    @property
    def source(self) -> Source:
        if self.series:
            return self.series.source
        return next(source for source in LOCAL_SOURCES if source in self.settings)

    @property
    def path(self) -> Path:
        return Path(self.settings[self.source])

    @cached_property
    def listed(self) -> Sheet:
        """Every sample, those that `exclude` names included."""
        settings, local = self.settings, None
        if "samples" in settings:
            local = read_sheet(Path(settings["samples"]), settings.get("sample_id"))
        if "geo" in settings:
            served = series_sheet(settings, settings["geo_url"], self._downloads)
            return sheet_edits.joined(served, local) if local else served
        if local is None and self.source != "idat":
            raise InputError("add `samples`, the path of the sample sheet.")
        return local or sheet_of_folder(self.path, settings.get("sample_id"))

    @cached_property
    def excluded(self) -> list[str]:
        listed = self.listed  # may download, and a failure there is no fault of this key
        with placed("exclude"):
            return sheet_edits.excluded(listed, self.settings["exclude"])

    @cached_property
    def unedited(self) -> Sheet:
        return replace(self.listed, table=self.listed.table.drop(index=self.excluded))

    @cached_property
    def edited(self) -> Sheet:
        """Every sample, under the config's columns and levels."""
        sheet = self.listed
        with placed("rename"):
            sheet = sheet_edits.renamed(sheet, self.settings["rename"])
        with placed("recode"):
            sheet = sheet_edits.recoded(sheet, self.settings["recode"])
        if isinstance(self.settings.get("labels"), dict):
            with placed("labels"):
                sheet = sheet_edits.labelled(sheet, self.settings["labels"])
        with placed("column_types"):
            return sheet.with_types(self.settings["column_types"])

    @cached_property
    def sheet(self) -> Sheet:
        return replace(self.edited, table=self.edited.table.drop(index=self.excluded))

    @cached_property
    def idats(self) -> dict[str, tuple[Path, Path]]:
        """The local ones."""
        return find_idats(self.path, self.unedited) if "idat" in self.settings else {}

    @cached_property
    def coverage_files(self) -> dict[str, Path]:
        """Empty unless `bismark` is a folder."""
        if "bismark" not in self.settings or not self.path.is_dir():
            return {}
        return find_coverage_files(self.path, self.listed, list(self.unedited.table.index))

    @cached_property
    def platforms(self) -> list[str | None]:
        if self.series:
            return [*self.series.platforms] or [None]
        stated, read = (
            self.settings.get("platform"),
            check_chips(self.idats) if self.idats else None,
        )
        if stated and read and stated != read:
            raise InputError(
                f"`platform` is {stated}, but the IDATs are {read} arrays. Correct it."
            )
        return [stated or read]

    def steps(self, platform: str | None) -> list[str]:
        """Raw values are normalised by default, and values that came as betas are not."""
        if "normalise" in self.settings or "command" in self.settings:
            return [step for step in STEPS if step in self.settings.get("normalise", ())]
        if self.source not in ("idat", "signals"):
            return []
        designs_known = platform or "design" in open_own(self.settings.get("annotation", {})).gives
        bmiq = ["bmiq"] if designs_known and platform != "27k" else []
        return ["noob", *bmiq] if self.source == "idat" else bmiq

    def needs(self, platform: str | None) -> set[Need]:
        if self.source == "bismark":  # its files, or the cohort it is mapped to, give positions
            return set()
        filters, everything = self.settings["filters"], self.settings.get("full_annotation")
        sites = self.settings.get("cell_types", {}).get("sites", "").lower()
        wanted: dict[Need, Any] = {
            "addresses": self.source == "idat" and "command" not in self.settings,
            "design": "bmiq" in self.steps(platform),
            "positions": everything
            or filters.get("chromosomes")
            or ".bed" in sites
            or "peak" in sites,
            "genes": everything,
            "tss": everything,
            "snp": everything or filters.get("snps"),
            "cross_reactive": everything or filters.get("cross_reactive"),
        }
        needs = {need for need, is_wanted in wanted.items() if is_wanted}
        return needs | set(self.settings.get("analysis_needs", ()))

    def annotation(self, platform: str | None) -> Annotation | None:
        """Downloads only what is needed and not among the user's files."""
        block, needs = self.settings.get("annotation", {}), self.needs(platform)
        if not needs and not own_files(block):
            return None
        mirrors = Mirrors(self.settings["geo_url"], self.settings["annotation_url"])
        return load_annotation(block, platform, needs, mirrors, self._downloads.fetch)

    def parts(self) -> list[Part]:
        samples = list(self.unedited.table.index)
        if self.series:
            return fetch_parts(self.series, samples, self._downloads)
        if self.idats:
            return [Part("idat", samples, self.platforms[0], idats=self.idats)]
        return [Part(self.source, samples, self.platforms[0], self.path)]
