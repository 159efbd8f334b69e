"""From sequencing files to a matrix on disk: of their own sites, or of another cohort's probes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from methvar.cohort.measure import Measured, with_probes_in_rows
from methvar.cohort.origin import Origin
from methvar.errors import InputError, listing
from methvar.io.annotation.model import DESCRIPTIVE, Annotation
from methvar.io.annotation.own import open_own
from methvar.io.disk_matrix import DiskMatrix
from methvar.io.sequencing.bedmethyl import BedMethyl
from methvar.io.sequencing.bismark import open_coverage, read_coverage
from methvar.io.sequencing.fractions import read_fractions
from methvar.io.sequencing.sites import Axis, Sample
from methvar.io.store import Store
from methvar.progress import reporting
from methvar.stats.arrays import Array, quietly

MAX_SITES = 5_000_000


def require_same_build(own: str | None, other: str | None, cohort: str | None) -> None:
    if own and other and own != other:
        raise InputError(
            f"the sites are in {own}, but the probes of '{cohort}' are in {other}. Annotate that "
            f"cohort in {own}, or align the reads to {other}."
        )


class _Probes:
    """Turns a sample's sites into the mean of those near each placed probe of an array."""

    def __init__(self, array: Store, window: int, axis: Axis) -> None:
        self.table = array.annotation.filter(DESCRIPTIVE).set_axis(array.probes)
        placed = self.table.dropna(subset=["chrom", "pos"])
        self._rows = self.table.index.get_indexer(placed.index)
        self._places, self._window = axis.sites(placed["chrom"], placed["pos"]), window

    @quietly
    def means(self, sample: Sample) -> Sample:
        """Its `sites` are rows of `table`."""
        first = np.searchsorted(sample.sites, self._places - self._window)
        last = np.searchsorted(sample.sites, self._places + self._window, "right")
        sums = np.zeros(len(sample.sites) + 1)
        np.cumsum(sample.fractions, dtype=np.float64, out=sums[1:])
        means, reached = (sums[last] - sums[first]) / (last - first), last > first
        return Sample(self._rows[reached], means[reached].clip(0, 1).astype(np.float32))


def _gather(samples: Iterable[Sample], scratch: Path) -> tuple[Array, list[Path]]:
    """Every site that has a value in some sample, and the files where the samples wait."""
    every, files = np.empty(0, np.int64), list[Path]()
    for sample in samples:
        every = np.sort(np.concatenate([every, sample.sites]), kind="stable")
        every = every[np.diff(every, prepend=-1) > 0]
        if len(every) > MAX_SITES:
            raise InputError(
                f"over {MAX_SITES:,} sites have a value, the most that a cohort holds. Raise "
                "`min_coverage`, keep only the regions of interest, or use `map_to`."
            )
        files.append(scratch / f"sample_{len(files)}.npz")
        np.savez(files[-1], sites=sample.sites, fractions=sample.fractions)
    return every, files


def _rows(every: Array, files: list[Path]) -> Iterator[Array]:
    for file in files:
        row = np.full((1, len(every)), np.nan, np.float32)
        with np.load(file) as sample:
            row[0, np.searchsorted(every, sample["sites"])] = sample["fractions"]
        file.unlink()
        yield row


def _quality(origin: Origin, counts: list[tuple[int, int, float, int]]) -> pd.DataFrame:
    index = origin.unedited.table.index.rename("sample")
    table = pd.DataFrame(counts, index, ["sites", "low_coverage", "depth", "values"])
    table["file"] = [file.name for file in origin.coverage_files.values()] or origin.path.name
    settings = origin.settings
    lack = f"no site with {settings.min_coverage} reads" if origin.coverage_files else "no value"
    if settings.map_to:
        lack += f" within {settings.map_window} bp of a probe"
    empty = table.pop("values") == 0
    if empty.all():
        remedies = ["lower `min_coverage`"] * bool(origin.coverage_files)
        remedies += ["compare the builds and chromosome names"] * bool(settings.map_to)
        raise InputError(
            f"{origin.path}: there is {lack} in {listing(index, most=3)}. "
            f"{', or '.join(['Check the files', *remedies])}."
        )
    unmeasured = {"undetected": 0, "few_beads": 0, "failed_share": np.nan, "conversion": np.nan}
    return table.assign(**unmeasured, removed=pd.Series(lack, index).where(empty))


def _genome(origin: Origin, array: Store | None) -> Annotation:
    """The build and the start sites: the user's, or else the array's. No build is guessed."""
    build = open_own(origin.settings.own_annotation).build
    own = replace(origin.annotation(None) or Annotation(pd.DataFrame()), build=build)
    if array is None:
        return own
    facts = array.facts["annotation"]
    require_same_build(build, facts["build"], origin.settings.map_to)
    tss, sources = array.tss if own.tss is None else own.tss, facts["sources"] + own.sources
    return replace(own, build=build or facts["build"], tss=tss, sources=sources)


def measure_sequencing(
    origin: Origin, array: Store | None, scratch: Path
) -> tuple[Measured, Annotation, pd.DataFrame]:
    """Holds one sample in memory at a time. `array` is the cohort that `map_to` names.

    The table has `probe` and `reason`, for the array's probes that got no value.
    """
    scratch.mkdir()
    genome, window = _genome(origin, array), origin.settings.map_window or 0
    axis, counts = Axis(genome.build), []
    probes = _Probes(array, window, axis) if array else None
    reads: Iterator[Sample]
    if least := origin.settings.min_coverage:
        reads = (read_coverage(file, least, axis) for file in origin.coverage_files.values())
    else:
        reads = read_fractions(origin.path, list(origin.unedited.table.index), axis, scratch)

    def samples() -> Iterator[Sample]:
        for read in reporting(reads, "{:,} samples read".format):
            sample = probes.means(read) if probes else read
            sites = len(read.sites) + read.low_coverage
            counts.append((sites, read.low_coverage, read.depth, len(sample.sites)))
            yield sample

    every, files = _gather(samples(), scratch)
    quality = _quality(origin, counts)
    by_sample = DiskMatrix.from_blocks(scratch / "by_sample.npy", _rows(every, files), len(every))
    table = probes.table.iloc[every] if probes else axis.table(every)
    facts: dict[str, object] = {
        "source": "bismark",
        "platform": None,
        "steps": [],
        "columns_left_out": [],
    }
    first = next(map(open_coverage, origin.coverage_files.values()), None)
    if isinstance(first, BedMethyl):
        facts["modkit"] = first.meaning
    measured = Measured(by_sample, table.index, quality, facts)
    lost = probes.table.index.delete(every) if probes else table.index[:0]
    return (
        with_probes_in_rows(measured, scratch / "betas.npy"),
        replace(genome, probes=table),
        pd.DataFrame({"probe": lost, "reason": f"no sequenced value within {window} bp"}),
    )
