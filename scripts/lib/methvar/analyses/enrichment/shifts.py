"""Whether the test statistics of a set's probes lie higher or lower than those of the rest.

Probes of one kind rise and fall together from sample to sample, so a rank test finds shifts
between any two groups. A shift must therefore also exceed those under permuted labels.
"""

import numpy as np
import pandas as pd
from scipy import special, stats

from methvar.analyses.enrichment.columns import TABLES
from methvar.analyses.enrichment.probe_sets import ProbeSets
from methvar.engine.block import Block
from methvar.engine.design import Design
from methvar.engine.observe import observe
from methvar.engine.permute import permuted_blocks, rows_per_block
from methvar.engine.permuted_block import PermutedBlock
from methvar.engine.withholding import skewed_means, uneven_noise
from methvar.io.annotation.genome import genome_order
from methvar.io.store import Store
from methvar.progress import in_parallel
from methvar.stats.arrays import Array, quietly
from methvar.stats.multiple import with_allowance
from methvar.stats.permuted import Permutations
from methvar.stats.site_overlap import clustering, design_effect

STATISTICS = ("mean", "variability")
_LARGEST, _BINS, _PARTS = 20, 48, 16


@quietly
def _statistics(block: Block | PermutedBlock) -> Array:
    """The t of the mean on beta values, and the log2 variance ratio on M-values."""
    fit = block.beta.for_mean_tests.mean_fit
    both = fit.coef / (fit.unscaled_se * np.sqrt(fit.s2)), block.m.spread_moments.log2_var_ratio
    return np.clip(np.nan_to_num(np.array(both)), -_LARGEST, _LARGEST)


def _observed(store: Store, design: Design, threads: int) -> Array:
    """Statistics x probes; NaN where a probe cannot be tested."""

    def describe(block: Block) -> dict[str, Array]:
        values = np.where(block.beta.testable & block.m.testable, _statistics(block), np.nan)
        return dict(zip(STATISTICS, values, strict=True))

    return np.array(list(observe(store, design, [], describe, threads).figures.values()))


def _sums(values: Array, sets: ProbeSets, rows: Array) -> Array:
    """Of ... x probes: the sum in each set, and last the sum of all."""
    flat = values.reshape(-1, len(rows))
    sums = np.vstack([sets.by_probe[rows].T @ flat.T, flat.sum(axis=1, dtype=np.float64)])
    return sums.T.reshape(*values.shape[:-1], -1)


def _permuted_sums(
    store: Store,
    design: Design,
    sets: ProbeSets,
    usable: Array,
    permutations: Permutations,
    threads: int,
) -> Array:
    """Added up in a fixed number of parts, so that the cores do not change the rounding."""
    spans = store.spans(rows_per_block(design, len(permutations)))
    shape = len(STATISTICS), len(permutations), len(sets.names) + 1

    def add_up(part: int) -> Array:
        total = np.zeros(shape)
        for span in spans[part::_PARTS]:
            for block in permuted_blocks(store, np.r_[span][usable[span]], design, permutations):
                total += _sums(_statistics(block), sets, block.rows)
        return total

    # A part is as large as the whole, so only as many are held as there are threads.
    whole = np.zeros(shape)
    for first in range(0, _PARTS, threads):
        parts = range(_PARTS)[first : first + threads]
        for sums in in_parallel(add_up, parts, threads, f"permuting part {first + 1} of {_PARTS}"):
            whole += sums
    return whole


@quietly
def _means(sums: Array, sizes: Array, total: int) -> Array:
    """The means inside each set, and outside it."""
    return np.array([sums[..., :-1] / sizes, (sums[..., -1:] - sums[..., :-1]) / (total - sizes)])


@quietly
def _chance(shift: Array, null: Array) -> dict[str, Array]:
    """`null` is statistics x permutations x sets. The adjustment is Westfall and Young's."""
    labellings = np.concatenate([shift[:, None], null], axis=1)
    centred = labellings - labellings.mean(axis=1, keepdims=True)
    z = np.nan_to_num(np.abs(centred) / centred.std(axis=1, keepdims=True))
    low, high = np.quantile(null, [0.025, 0.975], axis=1)
    return {
        "chance_low": low,
        "chance_high": high,
        "p_shuffled": (z >= z[:, :1]).mean(axis=1),
        "p_adjusted": (z.max(axis=(0, 2))[:, None] >= z[:, :1]).mean(axis=1),
    }


@quietly
def _rank_sum(values: Array, sets: ProbeSets, rows: Array, sizes: Array) -> dict[str, Array]:
    """`rows` are in genome order."""
    ranks, pairs = stats.rankdata(values, axis=1), sizes * (len(rows) - sizes)
    u = (sets.by_probe[rows].T @ ranks.T).T - sizes * (sizes + 1) / 2
    sd = np.sqrt(pairs * ranks.var(axis=1, keepdims=True) / (len(rows) - 1))
    z = np.minimum(0.5 - np.abs(u - pairs / 2), 0) / sd
    spectra = np.array([clustering(sets.flags(at)[rows]) for at in sets.names.index])
    effect = np.array([design_effect(spectra, clustering(own)) for own in ranks])
    p_values = 2 * special.ndtr([z, z / np.sqrt(effect)])
    return {"auc": u / pairs, "p_published": p_values[0], "p_ranks": p_values[1]}


@quietly
def shift_tables(
    store: Store, design: Design, sets: ProbeSets, permutations: Permutations, threads: int
) -> dict[str, pd.DataFrame]:
    if sets.names.empty or design.tested > 1:  # several groups have no signed statistic
        return {"shifts": TABLES.frame("shifts.tsv"), "densities": sets.names[:0]}
    observed = _observed(store, design, threads)
    usable, order = ~np.isnan(observed[0]), genome_order(store.annotation)
    rows, sizes = order[usable[order]], (sets.members @ usable).astype(np.float64)
    inside, outside = _means(_sums(observed[:, rows], sets, rows), sizes, len(rows))
    sd = observed[:, rows].std(axis=1, keepdims=True)
    columns = {"mean_inside": inside, "mean_outside": outside, "shift": (inside - outside) / sd}
    columns |= _rank_sum(observed[:, rows], sets, rows, sizes)
    if len(permutations):
        sums = _permuted_sums(store, design, sets, usable, permutations, threads)
        null = np.subtract(*_means(sums, sizes, len(rows))) / sd[:, None]
        columns |= _chance(columns["shift"], null)
        for name in ("p_shuffled", "p_adjusted"):
            # The mean's null comes from sign flips.
            columns[name][0] = with_allowance(columns[name][0], design.skew_allowance)
        by_ranks = np.minimum(columns["p_ranks"] * inside.size, 1)
        columns["p_adjusted"] = np.maximum(columns["p_adjusted"], by_ranks)
        # The design can bias either statistic in a way that no permutation repeats.
        withheld = [bool(check(store, design)) for check in (skewed_means, uneven_noise)]
        for name in ("chance_low", "chance_high", "p_shuffled", "p_ranks", "p_adjusted"):
            columns[name][withheld] = np.nan
    tables = [
        sets.names.assign(statistic=name, probes=sizes.astype(int)).assign(
            **{key: values[at] for key, values in columns.items()}
        )
        for at, name in enumerate(STATISTICS)
    ]
    shifts = pd.concat(tables).dropna(subset="shift").reindex(columns=TABLES.names("shifts.tsv"))
    return {"shifts": shifts, "densities": _density_table(sets, observed)}


def _density_table(sets: ProbeSets, observed: Array) -> pd.DataFrame:
    """Histograms of each statistic, inside each set and outside it."""
    usable, tables = ~np.isnan(observed[0]), []
    for name, values in zip(STATISTICS, observed, strict=True):
        low, high = np.nanquantile(values, [0.001, 0.999])
        edges = np.linspace(low, high, _BINS + 1)
        bins = np.digitize(values, edges[1:-1])
        whole = np.bincount(bins[usable], minlength=_BINS)
        for at, collection, label in sets.names.itertuples():
            inside = np.bincount(bins[usable & (sets.flags(at) > 0)], minlength=_BINS)
            columns = {"statistic": name, "collection": collection, "set": label}
            columns |= {"value": (edges[1:] + edges[:-1]) / 2, "inside": inside}
            tables.append(pd.DataFrame(columns | {"outside": whole - inside}))
    return pd.concat(tables)
