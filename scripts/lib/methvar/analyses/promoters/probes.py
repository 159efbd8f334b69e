"""Every probe on its own: rank tests, trimeans, states and shapes, and limma for comparison."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from methvar.analyses.promoters.columns import TABLES
from methvar.analyses.promoters.rule import rank_tests, strict_tests
from methvar.engine.design import Design
from methvar.io.store import Store
from methvar.progress import in_parallel
from methvar.stats import anova
from methvar.stats.arrays import Array, quietly
from methvar.stats.blocks import FOR_ARITHMETIC
from methvar.stats.moderated import moderate
from methvar.stats.moments import Moments, group_moments
from methvar.stats.multiple import benjamini_hochberg
from methvar.stats.ranks import Ranked, level_pairs
from methvar.stats.scales import beta_to_m
from methvar.stats.shapes import SHAPES, STATES, distribution_type, methylation_state, trimean


class ProbeFigures(NamedTuple):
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


def probe_figures(store: Store, design: Design, threads: int) -> ProbeFigures:
    @quietly
    def measure(span: slice) -> ProbeFigures:
        betas = store.read(span)[:, design.columns]
        ranked = Ranked(betas)
        tests = rank_tests(ranked, design.codes)
        strict = strict_tests(ranked, design.codes, tests)
        ordered = [np.sort(betas[:, inside > 0]).astype(float) for inside in design.members.T]
        m = [beta_to_m(level) for level in ordered]
        moments = group_moments(np.hstack(m).T, np.sort(design.codes))
        return ProbeFigures(
            stat=tests.overall.stat,
            p=strict.overall.p,
            p_published=tests.overall.p,
            pair_p=strict.p,
            trimean=np.array([trimean(level) for level in ordered]),
            shape_beta=np.array([distribution_type(level) for level in ordered]),
            shape_m=np.array([distribution_type(level) for level in m]),
            n=moments.n.astype(np.int32),
            m_mean=moments.mean,
            m_ss=moments.ss,
        )

    blocks = in_parallel(measure, store.matrix.blocks(FOR_ARITHMETIC), threads, "testing probes")
    return ProbeFigures(*(np.concatenate(parts, axis=-1) for parts in zip(*blocks, strict=True)))


def limma_significant(figures: ProbeFigures, alpha: float) -> Array:
    """Pairs x probes: the moderated t of each contrast on M, at a Benjamini-Hochberg FDR."""
    moments = Moments(figures.n, figures.m_mean, figures.m_ss)
    fits = (anova.contrast(moments, *pair) for pair in level_pairs(len(figures.n)))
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
