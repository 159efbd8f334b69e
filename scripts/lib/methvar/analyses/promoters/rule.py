"""Calling the promoters that are specific to one level."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from methvar.analyses.promoters.settings import PromoterRule
from methvar.engine.promoters import Promoters
from methvar.progress import in_order
from methvar.stats import brown
from methvar.stats.arrays import Array, run_sums
from methvar.stats.blocks import FOR_TRANSFER, block_rows
from methvar.stats.multiple import benjamini_hochberg, with_allowance
from methvar.stats.ranks import Ranked, RankTests, level_pairs
from methvar.stats.shapes import trimean


class Evidence(NamedTuple):
    """Levels x promoters, but `passing` and `passing_published` are levels x `Promoters.rows`.

    Each p-value is the largest over the level's contrasts. `passing` is +1 where the level lies
    above all others and -1 where it lies below.
    """

    p_brown: Array
    p_rank: Array
    enough: Array
    enough_published: Array
    passing: Array
    passing_published: Array


class Calls(NamedTuple):
    """Levels x promoters."""

    p: Array
    q: Array
    call: Array
    call_published: Array
    evidence: Evidence


def rank_tests(ranked: Ranked, codes: Array) -> RankTests:
    """For two groups, Brunner-Munzel stands for both Kruskal-Wallis and Dunn."""
    if codes.max() > 1:
        return ranked.tests(codes)
    test = ranked.brunner_munzel(codes)
    return RankTests(test, test.stat[None], test.p[None])


def strict_tests(ranked: Ranked, codes: Array, tests: RankTests) -> RankTests:
    """Brunner-Munzel's far tail is too liberal in a small group, so Wilcoxon's p is its floor."""
    if codes.max() > 1:
        return tests
    p = np.maximum(tests.p, ranked.tests(codes).p)
    return RankTests(tests.overall._replace(p=p[0]), tests.z, p)


def trimeans(values: Array, codes: Array) -> Array:
    return np.array([trimean(np.sort(values[:, codes == k])) for k in range(codes.max() + 1)])


def _by_level(pairwise: Array, levels: int) -> Array:
    """From pairs x ... to levels x other levels x ..."""
    pairs = level_pairs(levels)
    return np.array([pairwise[(pairs == level).any(axis=1)] for level in range(levels)])


class _Piece:
    """Some promoters' values, ranked once for all labellings."""

    def __init__(self, ranked: Ranked, sizes: Array, rule: PromoterRule) -> None:
        self.ranked, self.sizes, self.rule = ranked, sizes, rule
        self.rank_scale = self.ranked.squared_correlations(sizes)

    def _rank_p(self, tests: RankTests, codes: Array) -> Array:
        p = strict_tests(self.ranked, codes, tests).p
        combined = _by_level(brown.combined_p(p, self.rank_scale, self.sizes), codes.max() + 1)
        return np.where(self._tested(tests) >= self.rule.min_probes, combined.max(axis=1), np.nan)

    def _tested(self, tests: RankTests) -> Array:
        return run_sums(1 * ~np.isnan(tests.overall.p), self.sizes)

    def _enough(self, passing: Array, tests: RankTests) -> Array:
        tested, rule = self._tested(tests), self.rule
        needed = np.maximum(rule.min_passing, rule.passing_share * tested)
        return (run_sums(1 * passing, self.sizes) >= needed) & (tested >= rule.min_probes)

    def judge(self, codes: Array) -> Evidence:
        rule, sizes, levels = self.rule, self.sizes, codes.max() + 1
        tests, centres = rank_tests(self.ranked, codes), trimeans(self.ranked.values, codes)
        steps = np.array([centre - np.delete(centres, k, 0) for k, centre in enumerate(centres)])
        # Rounded, so that float32's noise cannot lift a difference of exactly delta over it.
        large = np.abs(steps).round(6) > rule.delta
        distinct = _by_level(brown.passes_within_runs(tests.p, sizes, rule.alpha), levels)
        published = (distinct & large).all(axis=1)
        published &= brown.passes_within_runs(tests.overall.p, sizes, rule.alpha)
        passing = published * ((steps > 0).all(axis=1).astype(np.int8) - (steps < 0).all(axis=1))

        combined = []
        for pair, p in zip(level_pairs(levels), tests.p, strict=True):
            scale = brown.empirical_scale(self.ranked, np.isin(codes, pair), ~np.isnan(p), sizes)
            combined.append(brown.combined_p(p, scale, sizes))
        p_rank = self._rank_p(tests, codes)
        p_brown = np.where(np.isnan(p_rank), np.nan, _by_level(np.array(combined), levels).max(1))
        enough = self._enough(passing != 0, tests), self._enough(published, tests)
        return Evidence(p_brown, p_rank, *enough, passing, published)

    def shortlist(self, codes: Array) -> tuple[Array, Array]:
        """Levels x promoters, whether there is a test; and the promoters that can affect a call."""
        tests = rank_tests(self.ranked, codes)
        p_rank, largest = self._rank_p(tests, codes), _by_level(tests.p, codes.max() + 1).max(1)
        plausible = self._enough(largest < self.rule.alpha, tests)
        return ~np.isnan(p_rank), np.logical_or.reduce(plausible | (p_rank < self.rule.alpha))


def decide(evidence: Evidence, rule: PromoterRule, allowance: float) -> Calls:
    p = with_allowance(np.maximum(evidence.p_brown, evidence.p_rank), allowance)
    q = np.array([benjamini_hochberg(row) for row in p])
    published = evidence.enough_published & (evidence.p_brown < rule.alpha)
    return Calls(p, q, evidence.enough & (q < rule.alpha), published, evidence)


@dataclass(frozen=True)
class Caller:
    """`read` gives store rows x samples. A labelling is a code per sample, or -1 to leave it out.

    `promoters` must not be empty, nor any of them without probes. `allowance` is a factor on the
    p-values of the strict rule.
    """

    read: Callable[[Array], Array]
    promoters: Promoters
    rule: PromoterRule
    allowance: float = 1
    threads: int = 1

    def _judge(self, promoters: Promoters, codes: Array) -> Evidence:
        def judge(part: Promoters) -> Evidence:
            ranked = Ranked(self.read(part.rows).compress(codes >= 0, axis=1))
            return _Piece(ranked, part.sizes, self.rule).judge(codes[codes >= 0])

        pieces = in_order(
            judge, promoters.pieces(block_rows(len(codes), FOR_TRANSFER)), self.threads
        )
        return Evidence(*(np.concatenate(parts, axis=1) for parts in zip(*pieces, strict=True)))

    def with_every_p(self, codes: Array) -> Calls:
        return decide(self._judge(self.promoters, codes), self.rule, self.allowance)

    def calls(self, labellings: Sequence[Array]) -> Iterator[Calls]:
        """Faster, with the same calls: promoters that cannot affect any call get p = 1."""

        def shortlists(part: Promoters) -> list[tuple[Array, Array]]:
            ranked = Ranked(self.read(part.rows))
            found: list[tuple[Array, Array]] = []
            for _, alike in groupby(labellings, lambda codes: (codes >= 0).tobytes()):
                same = list(alike)
                piece = _Piece(ranked.among(same[0] >= 0), part.sizes, self.rule)
                found += map(piece.shortlist, same)
            return found

        if not len(labellings):
            return
        pieces = self.promoters.pieces(block_rows(len(labellings[0]), FOR_TRANSFER))
        by_labelling = zip(*in_order(shortlists, pieces, self.threads), strict=True)
        for codes, parts in zip(labellings, by_labelling, strict=True):
            tested, listed = (np.concatenate(x, axis=-1) for x in zip(*parts, strict=True))
            rows = listed[self.promoters.owners]
            one, no = np.where(tested, 1.0, np.nan), np.zeros(tested.shape, dtype=bool)
            none = np.zeros((len(tested), len(rows)), dtype=np.int8)
            evidence = Evidence(one, one.copy(), no, no.copy(), none, none.astype(bool))
            if listed.any():
                found = self._judge(self.promoters.where(listed), codes)
                for whole, part, kept in zip(
                    evidence, found, [listed] * 4 + [rows] * 2, strict=True
                ):
                    whole[:, kept] = part
            yield decide(evidence, self.rule, self.allowance)
