"""Every probe on its own: rank tests, trimeans, states and shapes, and limma for comparison."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.analyses.promoters.columns import TABLES
from methvar.analyses.promoters.rule import rank_tests, strict_tests
from methvar.engine.design import Design
from methvar.io.store import Store
from methvar.progress import in_parallel
from methvar.stats import anova
from methvar.stats.arrays import Array, quietly, zero_filled
from methvar.stats.blocks import FOR_ARITHMETIC
from methvar.stats.moderated import moderate
from methvar.stats.moments import Moments
from methvar.stats.multiple import benjamini_hochberg
from methvar.stats.ranks import Ranked, level_pairs
from methvar.stats.scales import beta_to_m
from methvar.stats.shapes import SHAPES, STATES, distribution_type, methylation_state, trimean


@dataclass(frozen=True)
class ProbeFigures:
    """Probes are on the last axis, after levels or pairs of levels."""

    stat: Array
    p: Array
    p_published: Array
    pair_p: Array
    trimean: Array
    shape_beta: Array
    shape_m: Array
    n: Array
    m_mean: Array
    m_ss: Array

    @property
    def m_moments(self) -> Moments:
        return Moments(self.n, self.m_mean, self.m_ss)


@quietly
def _describe_level(betas: Array) -> list[Array]:
    ordered = np.sort(betas).astype(float)
    m, n = beta_to_m(ordered), (~np.isnan(ordered)).sum(axis=1)
    mean = zero_filled(m).sum(axis=1) / n
    ss = (zero_filled(m - mean[:, None]) ** 2).sum(axis=1) * (m[:, 0] < np.fmax.reduce(m, axis=1))
    return [
        trimean(ordered),
        distribution_type(ordered),
        distribution_type(m),
        n.astype(np.int32),
        mean,
        ss,
    ]


def probe_figures(store: Store, design: Design, threads: int) -> ProbeFigures:
    def measure(span: slice) -> list[Array]:
        betas = store.read(span)[:, design.columns]
        ranked = Ranked(betas)
        tests = rank_tests(ranked, design.codes)
        strict = strict_tests(ranked, design.codes, tests)
        levels = [_describe_level(betas[:, design.codes == k]) for k in range(len(design.labels))]
        return [
            tests.overall.stat,
            strict.overall.p,
            tests.overall.p,
            strict.p,
            *map(np.array, zip(*levels, strict=True)),
        ]

    blocks = in_parallel(measure, store.matrix.blocks(FOR_ARITHMETIC), threads, "testing probes")
    return ProbeFigures(*(np.concatenate(parts, axis=-1) for parts in zip(*blocks, strict=True)))


def limma_significant(figures: ProbeFigures, alpha: float) -> Array:
    """Pairs x probes: the moderated t of each contrast on M, at a Benjamini-Hochberg FDR."""
    fits = (anova.contrast(figures.m_moments, *pair) for pair in level_pairs(len(figures.n)))
    return np.array([benjamini_hochberg(moderate(fit, 1, None, False).p) < alpha for fit in fits])


def probe_table(probes: pd.Index, figures: ProbeFigures, labels: list[str]) -> pd.DataFrame:
    columns = {"probe": probes, "stat": figures.stat, "p": figures.p}
    columns["q"] = benjamini_hochberg(figures.p)
    columns["p_published"] = figures.p_published
    for at, label in enumerate(labels):
        columns[f"trimean_{label}"] = figures.trimean[at]
        state = methylation_state(figures.trimean[at])
        columns[f"state_{label}"] = pd.Categorical.from_codes(state, STATES)
        columns[f"shape_beta_{label}"] = pd.Categorical.from_codes(figures.shape_beta[at], SHAPES)
        columns[f"shape_m_{label}"] = pd.Categorical.from_codes(figures.shape_m[at], SHAPES)
    for (first, second), p in zip(level_pairs(len(labels)), figures.pair_p, strict=True):
        pair = f"{labels[second]}_vs_{labels[first]}"
        columns[f"p_{pair}"] = p
        columns[f"delta_{pair}"] = figures.trimean[second] - figures.trimean[first]
    return pd.DataFrame(columns, copy=False)


def shape_table(figures: ProbeFigures, labels: list[str]) -> pd.DataFrame:
    """How many probes have each distribution type and each state, by level."""
    kinds = {
        "beta": (figures.shape_beta, SHAPES),
        "m": (figures.shape_m, SHAPES),
        "state": (methylation_state(figures.trimean), STATES),
    }
    rows = [
        [scale, label, name, (codes[level] == code).sum()]
        for scale, (codes, names) in kinds.items()
        for level, label in enumerate(labels)
        for code, name in enumerate(names)
    ]
    return TABLES.frame("shapes.tsv", rows)
