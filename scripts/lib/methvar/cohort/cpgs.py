"""A cohort's parts as one matrix with a row per CpG."""

import numpy as np
import pandas as pd

from methvar.cohort.measure import Measured
from methvar.errors import InputError
from methvar.io.annotation.align import cpg_ids, places
from methvar.stats.arrays import Array, quietly, run_sums, runs, zero_filled
from methvar.stats.blocks import blocks


class _Part:
    def __init__(self, measured: Measured) -> None:
        self.measured = measured
        codes, self.cpgs = pd.factorize(cpg_ids(measured.probes))
        self._rows = np.argsort(codes, kind="stable")
        self._counts = np.bincount(codes)
        self._firsts = np.cumsum(self._counts) - self._counts

    @quietly
    def read(self, cpgs: Array) -> Array:
        """The mean of each CpG's observed replicates, of which only EPICv2 has more than one."""
        counts = self._counts[cpgs]
        values = self.measured.matrix.take(self._rows[runs(self._firsts[cpgs], counts)])
        if len(values) == len(cpgs):
            return values
        seen = (~np.isnan(values)).astype(np.float32)
        return run_sums(zero_filled(values), counts, 0) / run_sums(seen, counts, 0)


class CpgMatrix:
    """The probes that all parts have, for all samples, removed ones included, in order of id."""

    def __init__(self, measured: list[Measured]) -> None:
        self._parts = [_Part(part) for part in measured]
        every, *others = (part.cpgs for part in self._parts)
        every = every.append(others).unique() if others else every
        later = [places(every, own) for own in others]
        first = np.where((at := np.arange(len(every))) < len(self._parts[0].cpgs), at, -1)
        shared = ((found := np.array([first, *later])) >= 0).all(axis=0)
        if not shared.any():
            raise InputError("the platforms share no probe. Choose one with `geo_platform`.")
        self.probes, self.not_shared = every[shared], every[~shared]
        self._places = found[:, shared]
        self.replicates = sum(len(part.measured.probes) - len(part.cpgs) for part in self._parts)
        samples = pd.concat([part.samples for part in measured])
        self._order = samples.index.argsort()
        self.samples = samples.iloc[self._order]

    def pieces(self, rows: Array) -> list[Array]:
        return [rows[span] for span in blocks(len(rows), len(self.samples))]

    def read(self, rows: Array) -> Array:
        values = [part.read(at[rows]) for part, at in zip(self._parts, self._places, strict=True)]
        return values[0] if len(values) == 1 else np.hstack(values)[:, self._order]
