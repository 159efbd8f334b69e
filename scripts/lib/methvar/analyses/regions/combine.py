"""Combining each region's probes by Brown's method, under the real labels and every permutation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from methvar.engine.block import Block
from methvar.engine.comparison import Comparison
from methvar.engine.design import UNDIRECTED, Design
from methvar.engine.membership import Regions
from methvar.engine.methods.base import Method, TestResult
from methvar.engine.permute import Tally, pieces, rows_per_block
from methvar.engine.permuted_block import PermutedBlock
from methvar.io.store import Store
from methvar.progress import in_parallel
from methvar.stats import brown
from methvar.stats.arrays import Array, quietly, zero_filled
from methvar.stats.permuted import Permutations
from methvar.stats.ranks import Ranked
from methvar.stats.tails import chi2_of_p

# The share of a region's probes that must meet a method's condition besides its q-value.
PASSING_SHARE = 0.25


def _changes(method: Method, block: Block | PermutedBlock) -> dict[str, Array]:
    return {} if method.design.kind in UNDIRECTED else method.changes(block)


class _Sums:
    """One method's sums over the probes of a few regions, as labellings x regions.

    The real labelling is row 0, so that it passes through the same formulas as the permutations.
    """

    def __init__(self, method: Method, probes: TestResult, labellings: int, regions: int) -> None:
        self._method, self._by_probe = method, probes
        self.probes = np.zeros(regions)
        self.fisher, self.calibrated, self.passing = np.zeros((3, labellings, regions))
        self.signed: dict[str, Array] = {}

    def add(self, block: Block, permuted: PermutedBlock | None, rows: Array, owners: Array) -> None:
        method, result, df = self._method, self._by_probe, self._method.score_df
        p = result.screens[0][0][rows]
        scores, changes = chi2_of_p(p, df)[None], _changes(method, block)
        strength = result.strength[rows][None]
        passes = None if result.passes is None else result.passes[rows]
        if permuted is not None:
            null = method.permute(permuted, result)
            scores, strength = (
                np.vstack([scores, null.scores[0]]),
                np.vstack([strength, null.strength]),
            )
            changes = {k: np.vstack([changes[k], x]) for k, x in _changes(method, permuted).items()}
            if passes is not None and null.passes is not None:
                passes = np.vstack([passes, null.passes])
        tested = ~np.isnan(p)
        scores, strength = (np.where(tested, np.fmax(x, 0), 0) for x in (scores, strength))
        terms = brown.fisher_terms(scores, df)
        regions, starts = np.unique(owners, return_index=True)

        def accumulate(total: Array, values: Array) -> None:
            total[..., regions] += np.add.reduceat(values, starts, axis=-1, dtype=np.float64)

        accumulate(self.probes, tested)
        accumulate(self.fisher, terms)
        accumulate(self.calibrated, brown.fisher_terms(brown.calibrated(strength, df), df))
        accumulate(self.passing, tested if passes is None else tested & passes)
        for subject, change in changes.items():
            total = self.signed.setdefault(subject, np.zeros_like(self.fisher))
            accumulate(total, terms * zero_filled(np.sign(change)))

    def agreement(self) -> Array:
        """NaN where changes have no direction."""
        if not self.signed:
            return np.full(self.fisher.shape, np.nan)
        return brown.agreement(self.fisher, np.abs(list(self.signed.values())).max(axis=0))

    def direction(self) -> Array:
        """Each region's dominant direction of change under the real labels."""
        names = np.array([[f"hypo{subject}", f"hyper{subject}"] for subject in self.signed])
        signed = np.array([total[0] for total in self.signed.values()])
        leading = np.abs(signed).argmax(axis=0)
        return names[leading, 1 * (np.choose(leading, signed) > 0)]


class _Tally(Tally):
    """One method's results for a whole set."""

    def __init__(self, method: Method, regions: int, permutations: int, agreement: float) -> None:
        super().__init__(method, regions, permutations, 1)
        self._permutations, self._least_agreement = permutations, agreement
        self._fisher, self._probes, self._agreement = np.full((3, regions), np.nan)
        self._passes, self._direction = np.zeros(regions, bool), np.full(regions, None)

    def add(self, span: slice, sums: _Sums, scale: Array) -> None:
        agreement, tested = sums.agreement(), sums.probes > 0
        passes = (sums.passing >= PASSING_SHARE * sums.probes) & ~(
            agreement < self._least_agreement
        )
        self._fisher[span], self._probes[span] = sums.fisher[0], sums.probes
        self._agreement[span], self._passes[span] = agreement[0], passes[0]
        if sums.signed:
            self._direction[span] = np.where(tested, sums.direction(), np.array(None))
        if self._permutations and tested.any():
            probes, scale = sums.probes[tested], scale[tested]
            strength = brown.excess(sums.calibrated[:, tested], probes, scale)
            self.null.add(span.start + np.flatnonzero(tested), strength[0], strength[1:])
            p = brown.brown_p(sums.fisher[1:, tested], probes, scale)
            self.counts.add([chi2_of_p(p)], passes[1:, tested])

    @quietly
    def result(self, scale: Array, empirical_scale: Array) -> TestResult:
        stat = np.where(self._probes > 0, self._fisher, np.nan)
        result = self.method.by_q(stat, brown.brown_p(stat, self._probes, scale), stat / scale)
        result.selected &= self._passes
        result.columns = {
            "p_published": brown.brown_p(stat, self._probes, empirical_scale),
            "agreement": self._agreement,
            "direction": self._direction,
        }
        return result


def _scales(betas: Array, design: Design, sizes: Array) -> Array:
    """Brown's variance inflations, from adjusted values, so that covariates add no correlation."""
    ranked = Ranked(Block(betas, design).m.adjusted.T)
    probes, samples = (np.ones(length, dtype=bool) for length in betas.shape)
    empirical = brown.empirical_scale(ranked, samples, probes, sizes)
    return np.column_stack([empirical, ranked.squared_correlations(sizes)])


def combine(
    store: Store,
    regions: Regions,
    methods: Sequence[Method],
    by_probe: dict[str, TestResult],
    average: Comparison,
    moves: Permutations,
    agreement: float,
    threads: int,
) -> tuple[Comparison, pd.DataFrame]:
    """`average` with Brown's tests in place of its own, and the two variance inflations."""
    design, count, permutations = methods[0].design, len(regions.table), len(moves)
    tallies = {method.name: _Tally(method, count, permutations, agreement) for method in methods}
    scales, step = np.empty((count, 2)), rows_per_block(design, permutations)

    def work(span: slice) -> None:
        part = regions.part(span)
        betas, owners = store.values_at(part.rows, design.columns), part.owners
        scales[span] = _scales(betas, design, part.sizes)
        sums = [_Sums(m, by_probe[m.name], permutations + 1, len(part.table)) for m in methods]
        # A region may be larger than a block, so its sums are gathered over several.
        for chunk in np.array_split(np.arange(len(betas)), max(1, round(len(betas) / step))):
            for piece in pieces(betas[chunk], permutations):
                at = chunk[piece]
                block = Block(betas[at], design)
                permuted = PermutedBlock(block, moves, part.rows[at]) if permutations else None
                for own in sums:
                    own.add(block, permuted, part.rows[at], owners[at])
        for tally, own in zip(tallies.values(), sums, strict=True):
            tally.add(span, own, scales[span].max(axis=1))

    in_parallel(work, regions.spans(step), threads, "combining probes")
    results = {name: own.result(scales.max(axis=1), scales[:, 0]) for name, own in tallies.items()}
    chances = {name: tallies[name].chance(results[name]) for name in average.chances}
    inflations = pd.DataFrame(scales, columns=["scale_empirical", "scale_rank"])
    return replace(average, test_results=results, chances=chances), inflations
