"""CellDMC's regression of beta values on cell fractions and their products with a phenotype."""

from typing import NamedTuple

import numpy as np

from methvar.stats.arrays import Array, quietly
from methvar.stats.blocks import blocks
from methvar.stats.flips import parts_to_flip
from methvar.stats.linear import LeastSquares, studentised

_IN_CACHE = 2**16


class Changes(NamedTuple):
    """(Cell types, then the tissue) x any flips x probes."""

    estimate: Array
    f: Array  # the ordinary t, squared
    studentised: Array  # the same with HC2 errors, which allow each sample its own variance


class CellModel:
    """The last columns of `matrix` are the products, one for each of the mean fractions `shares`.

    The tissue's change is that of a sample with these fractions. Values are samples x probes,
    with 0 where not `observed`.
    """

    def __init__(self, matrix: Array, shares: Array, observed: Array) -> None:
        self.model = model = LeastSquares(matrix, observed, len(shares))
        # Probes come first, so that each one's flips are a few small matrix products. Without
        # missing values, one basis serves them all.
        seen = observed[:, :1] if observed.all() else observed
        basis = model.coordinates(model.basis[:, :, None]) * seen[:, None]
        contrasts = np.vstack([np.eye(len(shares)), shares])
        weights = (contrasts @ model.effects(basis)).transpose(2, 0, 1)
        inflation = model.inflation[:, : seen.shape[1]].T[..., None]
        self._basis = basis.transpose(2, 0, 1)
        self._to_estimates = self._basis.swapaxes(1, 2) @ weights
        self._to_errors = np.concatenate([(weights * inflation) ** 2, seen.T[..., None]], axis=2)
        self._unscaled_variance = (weights**2).sum(axis=1).T[:, None]

    @quietly
    def _changes(self, signs: Array, flipped: Array, kept: Array | None = None) -> Changes:
        """Of `kept` plus each row of `signs` times `flipped`, in the precision of the signs."""
        dtype, probes = signs.dtype, flipped.shape[1]
        parts = self._basis, self._basis.swapaxes(1, 2), self._to_estimates, self._to_errors
        basis, to_fitted, to_estimates, to_errors = (
            np.broadcast_to(np.ascontiguousarray(x, dtype), (probes, *x.shape[1:])) for x in parts
        )
        flipped = np.ascontiguousarray(flipped.T, dtype)[:, None]
        estimates = np.empty((probes, len(signs), to_estimates.shape[2]), dtype)
        errors = np.empty((probes, len(signs), to_errors.shape[2]), dtype)
        for span in blocks(probes, signs.size, _IN_CACHE):
            values = signs * flipped[span]
            if kept is not None:
                values += kept.T[span, None].astype(dtype)
            coordinates = values @ basis[span]
            np.matmul(coordinates, to_estimates[span], out=estimates[span])
            values -= coordinates @ to_fitted[span]
            np.matmul(np.square(values, out=values), to_errors[span], out=errors[span])
        estimates, errors = np.ascontiguousarray(estimates.T), np.ascontiguousarray(errors.T)
        explained, scale = estimates**2, (self.model.df / self._unscaled_variance).astype(dtype)
        f = studentised(explained * scale, errors[-1])
        return Changes(estimates, f, studentised(explained, errors[:-1]))

    def fit(self, values: Array) -> Changes:
        return Changes(*(x[:, 0] for x in self._changes(np.ones((1, len(values))), values)))

    def flips(self, values: Array, signs: Array, strata: Array | None = None) -> Changes:
        """The fits when the residuals from the model without products change sign."""
        return self._changes(
            signs, *parts_to_flip(self.model, self.model.null_residuals(values), strata)
        )
