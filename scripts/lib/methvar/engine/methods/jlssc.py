"""JLSsc, the joint test of mean and variance that takes covariates and exposures."""

from collections.abc import Sequence

import numpy as np

from methvar.engine.block import Block
from methvar.engine.methods.base import Evidence, TestResult
from methvar.engine.methods.mean_and_variance import Joint
from methvar.engine.permuted_block import PermutedBlock
from methvar.stats.arrays import Array, quietly, squares
from methvar.stats.joint import quadratic_form, rounding_of
from methvar.stats.linear import LeastSquares


@quietly
def _statistic(model: LeastSquares, values: Array) -> Array:
    """n times the summed squared canonical correlations of the tested columns with the covariates'
    residuals and their squares."""
    n, y = model.observed.sum(axis=0, dtype=values.dtype), model.null_residuals(values)
    squared = y * y
    total = squared.sum(axis=-2, keepdims=True)
    spread = (squared - total / n) * model.observed
    u1, u2 = (model.project(x)[..., -model.tested :, :] for x in (y, spread))
    v12, v22 = (y * spread).sum(axis=-2, keepdims=True), squares(spread)[..., None, :]
    return n * quadratic_form((u1, u2), total, v12, v22, rounding_of(values)).sum(axis=-2)


class Jlssc(Joint):
    name = "jlssc"
    title = "JLSsc"
    test = "the joint location-and-scale score test"
    designs = ("two groups", "several groups", "an exposure")
    allows_pairs = False
    citation = "Staley et al. 2020"

    def measure(self, block: Block) -> Sequence[Array]:
        return [_statistic(block.models.full, block.m.values)]

    def permute(self, block: PermutedBlock, result: TestResult) -> Evidence:
        model = block.models.full
        stat = np.concatenate([_statistic(model, batch) for batch in block.m.location.batches()])
        return Evidence(stat, [stat])
