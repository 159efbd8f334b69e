"""The residuals whose signs are flipped at random (the wild bootstrap).

A flipped residual stays with its sample, so a group that varies more still does in every flip.
"""

from methvar.stats.arrays import Array
from methvar.stats.linear import LeastSquares


def parts_to_flip(
    model: LeastSquares, residuals: Array, strata: Array | None
) -> tuple[Array, Array | None]:
    """Of the model's `null_residuals`: what is flipped, and what is kept in every flip.

    That is what the columns of `strata` explain. They must span that model.
    """
    if strata is None:
        return residuals * model.null_inflation, None
    by_stratum = LeastSquares(strata, model.observed, dtype=model.basis.dtype)
    within = by_stratum.residuals(residuals)
    return within * by_stratum.inflation, residuals - within
