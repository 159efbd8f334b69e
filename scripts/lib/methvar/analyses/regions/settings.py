"""The regions that a comparison also tests."""

from collections.abc import Mapping

from pydantic import Field

from methvar.engine.settings import CheckedComparison, ComparisonSettings, PromoterWindow
from methvar.io.settings import File


class RegionSets(PromoterWindow):
    de_novo: bool = False
    """Searches the genome for [regions of different mean or variability](de-novo-regions.md)."""
    max_gap: int = Field(500, ge=2, le=100_000)
    """In that search, a wider gap between two probes, in bp, ends a region."""
    promoters: bool = False
    """Tests a window around each start site in the annotation's `tss`."""
    islands: bool = False
    """Tests runs of island probes, ended by any other probe or a gap over 1,000 bases."""
    bed: Mapping[str, File] = {}
    """`NAME: FILE` for each further set. One named `islands` replaces the runs."""
    min_probes: int = Field(2, ge=1, le=100)
    """The fewest testable probes in a region. The most is 2,000."""
    agreement: float = Field(0.8, ge=0.5, le=1)
    """The least agreement in direction under Brown's method; 0.5 turns it off."""

    @property
    def names(self) -> list[str]:
        built_in = {"promoters": self.promoters, "islands": self.islands}
        return list(dict.fromkeys([*filter(built_in.get, built_in), *self.bed]))


class RegionsSettings(ComparisonSettings):
    regions: RegionSets | None = None
    """Also [finds regions](de-novo-regions.md), or [tests known ones](regions.md)."""


class CheckedRegions(CheckedComparison):
    regions: RegionSets
