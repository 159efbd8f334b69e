"""Each comparison's effects and their variances, under the observed labels and permuted ones."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from methvar.analyses.meta.cohorts import Cohort
from methvar.engine.block import Block, Scale
from methvar.engine.design import SMALLEST_GROUP
from methvar.engine.permute import pieces
from methvar.engine.permuted_block import Flipped, PermutedBlock
from methvar.progress import in_parallel
from methvar.stats.arrays import Array, quietly
from methvar.stats.blocks import blocks
from methvar.stats.permuted import Permutations
from methvar.stats.pooling import Pooled
from methvar.stats.variance_ratio import log_variance_ratio

TESTS = ("mean", "variance")
# The test of variance on beta values only tells whether a finding holds on both scales.
ON_BETA = "variance on beta"
_SCALES = {"variance": "m", ON_BETA: "beta"}


@dataclass(frozen=True)
class Effects:
    """Cohorts x probes. Where a cohort has no estimate, its effect is 0 and its variance infinite.

    Under permutation, an axis of permutations comes first, except in what is kept as observed.
    """

    effect: dict[str, Array]
    variance: dict[str, Array]
    delta_beta: Array
    n: Array  # groups x cohorts x probes

    def at(self, probes: Array | slice, dtype: type = np.float64) -> "Effects":
        def part(values: Array) -> Array:
            return values[..., probes].astype(dtype)

        effect = {test: part(values) for test, values in self.effect.items()}
        variance = {test: part(values) for test, values in self.variance.items()}
        return Effects(effect, variance, part(self.delta_beta), part(self.n))

    def pooled(self, test: str) -> Pooled:
        return Pooled(self.effect[test], self.variance[test])

    def has(self, test: str) -> Array:
        return np.isfinite(self.variance[test])

    @property
    @quietly
    def sizes(self) -> Array:
        """The precision that a difference of means owes to the numbers of samples."""
        return np.where(self.has("mean"), 1 / (1 / self.n).sum(axis=0), 0)

    @quietly
    def mean_by_size(self, values: Array) -> Array:
        sizes = self.sizes
        return (sizes * values).sum(axis=-2) / sizes.sum(axis=0)


@quietly
def _mean_difference(scale: Scale | Flipped) -> tuple[Array, Array]:
    """Its variance is Welch's for two plain groups, the paired t's for pairs, and else HC2."""
    fit, t_squared = scale.mean_fit, scale.studentised
    if_zero = fit.s2 * fit.unscaled_se**2
    return fit.coef, np.where(t_squared > 0, fit.coef**2 / t_squared, if_zero)


def _estimates(block: Block) -> Iterator[tuple[str, Array, Array]]:
    models = block.models
    testable = block.m.testable & (models.n.min(axis=0) >= SMALLEST_GROUP)
    difference, variance = _mean_difference(block.m)
    yield "mean", np.where(testable & (models.means.df >= 2), difference, np.nan), variance
    df = models.members.T @ ((1 - models.full.leverage) * models.observed)
    for test, name in _SCALES.items():
        residuals = np.where(models.observed & testable, block.scale(name).parts[1], np.nan)
        yield test, *log_variance_ratio(residuals, block.design.codes, df)


def observed_effects(cohorts: list[Cohort], threads: int) -> Effects:
    shape = len(cohorts), len(cohorts[0].rows)
    dtype = np.result_type(*(cohort.store.dtype for cohort in cohorts))
    found = Effects(
        {test: np.zeros(shape, dtype) for test in ("mean", *_SCALES)},
        {test: np.full(shape, np.inf, dtype) for test in ("mean", *_SCALES)},
        np.zeros(shape, dtype),
        np.zeros((2, *shape), np.int32),
    )

    def measure(task: tuple[int, Array]) -> None:
        at, probes = task
        block = Block(cohorts[at].betas(probes), cohorts[at].design)
        found.n[:, at, probes] = block.models.n
        found.delta_beta[at, probes] = np.nan_to_num(block.beta.mean_fit.coef)
        for test, effect, variance in _estimates(block):
            known = np.isfinite(effect) & (variance > 1e-20)
            found.effect[test][at, probes[known]] = effect[known]
            found.variance[test][at, probes[known]] = variance[known]

    tasks = []
    for at, cohort in enumerate(cohorts):
        used = np.flatnonzero(cohort.used)
        tasks += [(at, used[span]) for span in blocks(len(used), 2 * len(cohort.design.codes))]
    in_parallel(measure, tasks, threads, "testing probes")
    return found


def _log_ratio(ss: Array) -> Array:
    return np.log(ss[..., 1, :] / ss[..., 0, :])


@quietly
def permuted_effects(
    cohorts: list[Cohort],
    permutations: list[Permutations],
    probes: Array,
    observed: Effects,
    wanted: Collection[str],
) -> Effects:
    """`observed` is at these `probes`. `wanted` names tests, and `delta_beta` if that is needed.

    A variance ratio keeps its observed error, as the pooled kurtosis hardly depends on the labels.
    """
    count = len(permutations[0])
    shape = count, len(cohorts), len(probes)
    effect = {name: np.zeros(shape, np.float32) for name in wanted}
    variance = observed.variance | {"mean": np.full(shape, np.inf, np.float32)}
    usable = observed.has("mean") | observed.has("variance")
    for at, (cohort, own) in enumerate(zip(cohorts, permutations, strict=True)):
        used = np.flatnonzero(usable[at])
        betas = cohort.betas(probes[used])
        for piece in pieces(betas, count):
            block = PermutedBlock(Block(betas[piece], cohort.design), own, piece)
            places = used[piece]
            # A slice is written several times faster than a list of places.
            where = slice(None) if len(places) == len(probes) else places
            for name in wanted:
                if name == "mean":
                    values, variance[name][:, at, where] = _mean_difference(block.m.for_mean_tests)
                elif name == "delta_beta":
                    values = block.beta.for_mean_tests.mean_fit.coef
                else:
                    scale = block.scale(_SCALES[name])
                    real = _log_ratio(scale.observed.spread_moments.ss).astype(np.float32)
                    values = _log_ratio(scale.spread.moments().ss)
                    values += observed.effect[name][at, places] - real
                effect[name][:, at, where] = values
    for values in effect.values():
        values[~np.isfinite(values)] = 0
    variance["mean"][:, ~observed.has("mean")] = np.inf
    return Effects(effect, variance, effect.pop("delta_beta", observed.delta_beta), observed.n)
