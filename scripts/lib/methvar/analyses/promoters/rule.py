"""Calling the promoters that are specific to one level."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from methvar.analyses.promoters.settings import PromoterRule
from methvar.engine.promoters import Promoters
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

    def __init__(self, values: Array, sizes: Array, rule: PromoterRule) -> None:
        self.ranked, self.sizes, self.rule = Ranked(values), sizes, rule
        self.rank_scale = brown.rank_scale(self.ranked, sizes)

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

    def judge_shortlist(self, codes: Array) -> Evidence:
        """A faster `judge` with the same calls: promoters that cannot affect any call get p = 1."""
        levels, tests = codes.max() + 1, rank_tests(self.ranked, codes)
        p_rank = self._rank_p(tests, codes)
        plausible = self._enough(_by_level(tests.p, levels).max(axis=1) < self.rule.alpha, tests)
        listed = (plausible | (p_rank < self.rule.alpha)).any(axis=0)
        rows = np.repeat(listed, self.sizes)
        one, no = np.where(np.isnan(p_rank), np.nan, 1.0), np.zeros(p_rank.shape, dtype=bool)
        none = np.zeros((levels, len(rows)), dtype=np.int8)
        evidence = Evidence(one, one.copy(), no, no.copy(), none, none.astype(bool))
        if listed.any():
            found = _Piece(self.ranked.values[rows], self.sizes[listed], self.rule).judge(codes)
            for whole, part, kept in zip(evidence, found, [listed] * 4 + [rows] * 2, strict=True):
                whole[:, kept] = part
        return evidence


def decide(pieces: Sequence[Evidence], rule: PromoterRule, allowance: float) -> Calls:
    evidence = Evidence(*(np.concatenate(parts, axis=1) for parts in zip(*pieces, strict=True)))
    p = with_allowance(np.maximum(evidence.p_brown, evidence.p_rank), allowance)
    q = np.array([benjamini_hochberg(row) for row in p])
    published = evidence.enough_published & (evidence.p_brown < rule.alpha)
    return Calls(p, q, evidence.enough & (q < rule.alpha), published, evidence)


def call_promoters(
    read: Callable[[Array], Array],
    promoters: Promoters,
    labellings: Sequence[Array],
    rule: PromoterRule,
    every_p: bool = False,
    allowance: float = 1,
) -> list[Calls]:
    """`read` gives store rows x the labelled samples. Each labelling is a code per sample.

    `promoters` must not be empty, nor any of them without probes. Only with `every_p` do the
    promoters that cannot be called get their p-values, and then for the first labelling alone.
    `allowance` is a factor on the p-values of the strict rule.
    """
    pieces: list[list[Evidence]] = [[] for _ in labellings]
    for part in promoters.pieces(block_rows(len(labellings[0]), FOR_TRANSFER)):
        piece = _Piece(read(part.rows), part.sizes, rule)
        for at, codes in enumerate(labellings):
            pieces[at].append((piece.judge if every_p and not at else piece.judge_shortlist)(codes))
    return [decide(found, rule, allowance) for found in pieces]
