"""The two scores of a block's windows, under the real labels and under each permutation."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse.csgraph import connected_components

from methvar.engine.block import Block
from methvar.engine.clusters import Windows
from methvar.engine.design import SMALLEST_GROUP, Design
from methvar.engine.permute import pieces
from methvar.stats.arrays import Array, quietly, squares, zero_filled
from methvar.stats.blocks import blocks
from methvar.stats.centres import median, resistant_residuals, sorted_groups
from methvar.stats.linear import LeastSquares
from methvar.stats.moments import group_moments
from methvar.stats.permuted import Permutations, PermutationsWithGaps
from methvar.stats.window_loops import averages, counts_and_squares, flip_statistics, summed_squares

# An SD of beta that arrays reach by noise alone.
NOISE = 0.02
# An SD of beta from which a window's size of effect counts in its favour.
WIDE_SD = 0.1
LEAST_MEASURED = 0.75
_ENOUGH_PER_TERM, _LARGEST_ALLOWANCE = 20, 2.5
# The residuals of a level with three samples correlate at -0.5.
_TIED = 0.4
# Windows x permutations whose statistics stay in the processor's cache.
_IN_CACHE = 2**17


class Scores(NamedTuple):
    observed: Array
    permuted: Array  # windows x permutations
    leading: Array  # the group with the highest mean, or variance
    levels: Array  # groups x probes: their means, or SDs


Search = Callable[[Block, Windows, Permutations], Scores]


def _departures(block: Block, values: Array) -> tuple[Array, Array]:
    """From the fit without the tested term, and their root mean square at each probe."""
    model = block.models.means
    residuals = model.null_residuals(block.models.for_means(values))
    return residuals, np.sqrt(squares(residuals) / model.observed.sum(axis=0))


def _coherence(windows: Windows, of_sums: Array, of_probes: Array) -> Array:
    """From the variances of windows' sums and of probes: 1 for independent probes, and their number
    for identical ones.

    A score without it prefers two lucky probes to the region that holds them. It is the same under
    every permutation, so it cannot harm the error rate.
    """
    return (of_sums / (windows.sums(of_probes[None])[0] + 1e-20)).astype(np.float32)


def tie_signs(design: Design, permutations: Permutations) -> Permutations:
    """Flips samples together where a covariate ties their residuals, as one of matched pairs does.

    Flipped apart, they would cancel in the fit, and make the null too narrow.
    """
    if design.paired:
        return permutations
    basis = np.linalg.qr(design.matrix[:, : -design.tested])[0].astype(np.float32)
    basis /= np.sqrt(np.maximum(1 - squares(basis.T), 1e-6))[:, None]
    _, sets = connected_components(np.abs(basis @ basis.T) > _TIED, directed=False)
    return Permutations(permutations.orders, permutations.signs[:, sets], design.codes)


def mean_scores(block: Block, windows: Windows, permutations: Permutations) -> Scores:
    """The weighted t statistic of the summed, standardised M-values, allowing unequal variances.

    The null flips the signs of the covariates' residuals, so each sample keeps its own variance.
    A missing value adds nothing to its sample's sum.
    """
    design, models = block.design, block.models
    residuals, sd = _departures(block, block.m.values)
    residuals /= sd + 1e-12
    matrix = design.pair_matrix if design.paired else design.matrix
    model = LeastSquares(matrix, np.ones((len(matrix), 1), bool), design.tested)
    errors, basis = model.error_weights, model.basis
    linear = np.hstack([basis, 2 * errors * basis - basis @ (basis.T @ (errors * basis))]).T
    of_sums = summed_squares(residuals, np.full(len(matrix), 1 / len(matrix)), *windows)
    coherence = _coherence(windows, of_sums, squares(residuals) / len(matrix))
    spread = windows.means(_departures(block, block.beta.values)[1][None])[0]
    weights = (coherence * (1 + spread / WIDE_SD)).astype(np.float32) ** 0.25

    def scores(values: Array, signs: Array) -> Array:
        flipped = (linear[:, None].astype(np.float32) * signs).reshape(-1, len(matrix))
        sums = values.T.astype(np.float32) @ flipped.T
        sums = sums.reshape(values.shape[1], len(linear), len(signs))
        totals = summed_squares(values, errors[:, 0].copy(), *windows).astype(np.float32)
        return flip_statistics(sums, design.tested, totals, weights, *windows)

    signs = permutations.signs[:, design.pairs[1]] if design.paired else permutations.signs
    inflated = residuals * models.means.null_inflation
    levels = models.group_means(model.effects(model.project(residuals)))
    return Scores(
        scores(residuals, np.ones((1, len(matrix)), np.float32))[:, 0],
        scores(inflated, signs),
        windows.sums(levels).argmax(axis=0),
        levels,
    )


def residuals_of(block: Block) -> Array:
    """Samples x probes: the departures in beta from the model's fit; NaN where there is none."""
    design, model = block.design, block.models.centring()
    residuals = model.residuals(block.beta.values)
    if design.is_plain:
        return np.where(model.inflation > 0, residuals, np.nan)
    residuals = resistant_residuals(model, residuals) * model.inflation
    residuals = np.where(model.inflation > 0, residuals, np.nan)
    if design.kind == "an exposure":
        return residuals
    # The scores refit the groups' means, so only the covariates' leverage is made up for.
    groups = group_moments(residuals, design.codes)
    return (residuals - groups.mean[design.codes]) * np.sqrt(1 - 1 / block.models.n)[design.codes]


def window_averages(residuals: Array, windows: Windows, dtype: DTypeLike = float) -> Array:
    """An average of few of the probes would be noisier than the others', so there is none."""
    found = np.empty((len(residuals), len(windows.first)), dtype)
    averages(residuals, *windows, LEAST_MEASURED, found)
    return found


@quietly
def _spread_scores(values: Array, n: Array, labellings: Permutations) -> tuple[Array, Array]:
    """Labellings x windows of scores, and the real groups' variances."""
    with_gaps, filled = PermutationsWithGaps(labellings, ~np.isnan(values)), zero_filled(values)
    moments = with_gaps.moments(filled, n, 2)
    deviations = with_gaps.deviations(filled, moments)
    # Groups weigh alike, or one outlier in a small group would outscore many in a large one. The
    # floor is for groups whose values all lie equally far from their mean.
    error = deviations.variance.mean(axis=1) + (NOISE / 20) ** 2
    variances = moments.variance + NOISE**2
    ratio = variances.max(axis=1) / variances.min(axis=1)
    return np.sqrt(deviations.between / (error * (len(n) - 1))) * np.log(ratio), variances[0]


def centring_allowance(design: Design) -> float:
    """The factor on the error rates for variability. Where few samples stand behind each fitted
    term, even a median follows the outliers, and so softens the permuted ones."""
    terms = (design.matrix.shape[1] + design.curve.shape[1]) / len(design.labels)
    shortage = _ENOUGH_PER_TERM * terms / min(design.sizes.values())
    return float(np.clip(shortage, 1, _LARGEST_ALLOWANCE))


@lru_cache(maxsize=1)  # every block asks again
def _with_real_labels(permutations: Permutations, codes: bytes) -> Permutations:
    orders = np.vstack([np.arange(permutations.orders.shape[1]), permutations.orders])
    return Permutations(orders, orders[:0], np.frombuffer(codes, np.intp))


def variability_scores(block: Block, windows: Windows, permutations: Permutations) -> Scores:
    """Levene's t of the windows' average beta, times the log ratio of the groups' variances and
    the root of the coherence.

    The groups are lined up by their medians, as even a small shift would thin the permuted tails.
    """
    codes, residuals = block.design.codes, residuals_of(block)
    labellings = _with_real_labels(permutations, codes.astype(np.intp).tobytes())
    orders = labellings.orders
    observed = np.zeros(len(windows.first), np.float32)
    permuted = np.zeros((len(observed), len(permutations)), np.float32)
    leading, of_sums = np.zeros(len(observed), np.intp), np.zeros(len(observed))
    for span in blocks(len(observed), max(len(orders), len(codes)), _IN_CACHE, fewest=128):
        values = window_averages(residuals, windows.at(span), np.float32)
        n, of_means = counts_and_squares(values, codes)
        of_sums[span] = of_means * windows.sizes[span] ** 2
        values -= np.concatenate([median(x) for x in sorted_groups(values, codes)])[codes]
        for some in pieces(values.T, len(orders), n.min(axis=0) >= SMALLEST_GROUP):
            found, variances = _spread_scores(values.take(some, 1), n.take(some, 1), labellings)
            at = span.start + some
            observed[at], permuted[at] = found[0], found[1:].T
            leading[at] = variances.argmax(axis=0)
    weights = _coherence(windows, of_sums, counts_and_squares(residuals, codes)[1]) ** 0.5
    permuted *= weights[:, None]
    sds = np.sqrt(zero_filled(group_moments(residuals, codes).variance).clip(0))
    return Scores(observed * weights, permuted, leading, sds)


SEARCHES: dict[str, Search] = {"mean": mean_scores, "variability": variability_scores}
