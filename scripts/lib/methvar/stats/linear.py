"""Least squares of many probes on one design, each probe on its own observed samples."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from methvar.stats.arrays import Array, quietly, squares
from methvar.stats.compiled import Groups, by_group, fused
from methvar.stats.lazy import lazy
from methvar.stats.moments import Moments, between_groups

# Squared length below which a unit column lies in the span of the columns before it.
_DEPENDENT = 1e-10


class Fit(NamedTuple):
    """What a moderated test needs. `coef` and `unscaled_se` belong to the last column."""

    coef: Array
    unscaled_se: Array
    explained: Array  # mean square of the tested columns
    s2: Array
    df: Array


@fused
def studentised(explained: Array, error: Array) -> Array:
    """An F statistic whose `error` is the residuals' under `LeastSquares.error_weights`."""
    return explained / np.maximum(error, 1e-12 * explained + 1e-30)


@fused
def _summary(tested: Groups, rss: Array, se: Array, usable: Array, df: Array) -> Groups:
    total = tested[0] ** 2
    for at in range(1, len(tested)):
        total = total + tested[at] ** 2
    return tested[-1] * se, total * usable / len(tested), rss * usable / df


@fused
def _group_summary(means: Groups, ss: Groups, n: Groups, usable: Array, df: Array) -> Groups:
    explained = between_groups(means, n) * usable / (len(n) - 1)
    return means[-1] - means[0], explained, sum(ss) * usable / df


class LeastSquares:
    """A design whose last `tested` columns are the effect of interest.

    `observed` is samples x probes, and values are passed with zeros where it is false. Fits are
    held as coordinates in a basis that is orthonormal on each probe's observed samples and built
    column by column, so dropping the last coordinates gives the fit without the effect.
    """

    def __init__(
        self, design: Array, observed: Array, tested: int = 1, dtype: DTypeLike = np.float64
    ) -> None:
        basis, triangle, self.levels = _orthonormal(
            design.astype(float).tobytes(), design.shape, tested
        )
        self.observed, self.tested, self._triangle = observed, tested, triangle
        self.basis = basis.astype(dtype)
        self.to_effects = np.linalg.inv(triangle[-tested:, -tested:]).astype(dtype)
        self.whitening = None if observed.all() else _whitening(basis, observed).astype(dtype)
        pivots = np.ones((design.shape[1], observed.shape[1]), dtype)
        self.n = np.full(observed.shape[1], len(observed), dtype)
        if self.whitening is not None:
            pivots, self.n = (
                np.einsum("jjp->jp", self.whitening),
                observed.sum(axis=0, dtype=np.int32).astype(dtype),
            )
        self.df = self.n - (pivots > 0).sum(axis=0, dtype=dtype)
        self.estimable = (pivots[-tested:] > 0).all(axis=0) & (self.df > 0)
        self._usable = np.where(self.estimable, 1, np.nan).astype(dtype)
        self._unscaled_se = self._usable * pivots[-1] * self.to_effects[-1, -1]

    def coordinates(self, sums: Array) -> Array:
        """The fit's coordinates in each probe's own basis, from `basis.T @ values`."""
        if self.whitening is None:
            return sums
        return np.einsum("jlp,...lp->...jp", self.whitening, sums)

    def _weights(self, coordinates: Array) -> Array:
        if self.whitening is None:
            return coordinates
        return np.einsum("jlp,...jp->...lp", self.whitening, coordinates)

    def project(self, values: Array) -> Array:
        return self.coordinates(self.basis.T @ values)

    def fitted(self, coordinates: Array) -> Array:
        """The fitted value of every sample, observed or not."""
        return self.basis @ self._weights(coordinates)

    def solve(self, values: Array) -> tuple[Array, Array]:
        """The fit's coordinates, and its residuals."""
        coordinates = self.project(values)
        return coordinates, self.residuals(values, coordinates)

    def residuals(self, values: Array, coordinates: Array | None = None) -> Array:
        """The values less their own fit, or less the fit that has these `coordinates`."""
        own = self.project(values) if coordinates is None else coordinates
        residuals = np.subtract(values, fitted := self.fitted(own), out=fitted)
        if self.whitening is not None:
            residuals *= self.observed
        return residuals

    def null_residuals(self, values: Array, coordinates: Array | None = None) -> Array:
        """Residuals of the model without the effect. `coordinates` are the whole fit's."""
        coordinates = self.project(values) if coordinates is None else coordinates.copy()
        coordinates[..., -self.tested :, :] = 0
        return self.residuals(values, coordinates)

    def effects(self, coordinates: Array) -> Array:
        """Coefficients of the tested columns."""
        return self.to_effects @ self._weights(coordinates)[..., -self.tested :, :]

    @property
    def effect_weights(self) -> Array:
        """Tested columns x samples x probes (or 1): `effects` as weighted sums of the values."""
        rows = np.pad(self.to_effects, ((0, 0), (self.basis.shape[1] - self.tested, 0)))
        return self.fitted(self.coordinates(rows[..., None]))

    def _leverage(self, columns: slice) -> Array:
        basis = self.basis.astype(np.float64)
        if self.whitening is None:
            return (basis[:, columns] ** 2).sum(axis=1, keepdims=True)
        whitening = self.whitening[columns].astype(np.float64)
        inverse = np.einsum("jkp,jlp->klp", whitening, whitening)
        return _outer_rows(basis) @ inverse.reshape(basis.shape[1] ** 2, -1)

    @lazy
    def leverage(self) -> Array:
        """The hat matrix's diagonal; for a missing sample, its prediction's relative variance."""
        return self._leverage(slice(None))

    @lazy
    def _effect_leverage(self) -> Array:
        return self._leverage(slice(-self.tested, None))

    @quietly
    def _inflation(self, leverage: Array) -> Array:
        factor = np.where(leverage < 1 - 1e-4, 1 / np.sqrt(1 - leverage), 0)
        factor = factor.astype(self.basis.dtype)
        if self.whitening is None:
            return np.broadcast_to(factor, self.observed.shape)
        return factor * self.observed

    @lazy
    def inflation(self) -> Array:
        """1 / sqrt(1 - leverage); 0 for a sample that is missing or that the design fits fully."""
        return self._inflation(self.leverage)

    @lazy
    def informative(self) -> Array:
        """The samples that have a residual. It is `observed` itself if all of those do."""
        if self.whitening is None and self.inflation[:, :1].all():
            return self.observed
        return self.observed if np.array_equal(own := self.inflation > 0, self.observed) else own

    @lazy
    def null_inflation(self) -> Array:
        """`inflation` in the model without the effect."""
        return self._inflation(self.leverage - self._effect_leverage)

    @lazy
    def error_weights(self) -> Array:
        """Weights under which squared residuals sum to the mean square that chance explains.

        That holds whatever the samples' variances. The explained mean square over that sum is
        Welch's t squared for two groups, Brown and Forsythe's F for several, and HC2 for a slope.
        """
        leverage = (self._effect_leverage / self.tested).astype(self.basis.dtype)
        weights = leverage * self.inflation[:, : leverage.shape[1]] ** 2
        return np.broadcast_to(weights, self.observed.shape)

    def robust_error(self, residuals: Array) -> Array:
        """Stands for a fit's `s2` where the samples' variances may differ."""
        return np.einsum("ip,...ip,...ip->...p", self.error_weights, residuals, residuals)

    def contrast(self, values: Array, weights: Array, whole: Fit) -> Fit:
        """The `whole` fit's test of that sum of its coefficients; NaN where gaps hide it."""
        wanted = np.linalg.solve(self._triangle.T, weights)[:, None]
        wanted = np.broadcast_to(wanted, (len(wanted), self.observed.shape[1]))
        by_sample = self.fitted(self.coordinates(wanted)) * self.observed
        is_known = squares(self.basis.T @ by_sample - wanted) < _DEPENDENT * squares(wanted)
        coef = (by_sample * values).sum(axis=0)
        unscaled = np.where(is_known, squares(by_sample), np.nan)
        coef = np.where(is_known, coef, np.nan)
        return Fit(coef, np.sqrt(unscaled), coef**2 / unscaled, whole.s2, whole.df)

    def summarise(self, coordinates: Array, rss: Array) -> Fit:
        tested = by_group(coordinates[..., -self.tested :, :])
        coef, explained, s2 = _summary(tested, rss, self._unscaled_se, self._usable, self.df)
        return Fit(coef, self._unscaled_se, explained, s2, self.df)

    def fit_groups(self, moments: Moments) -> Fit:
        """`fit` where the design is only the groups' means."""
        means, ss, n = map(by_group, (moments.mean, moments.ss, moments.n))
        coef, explained, s2 = _group_summary(means, ss, n, self._usable, self.df)
        return Fit(coef, self._unscaled_se, explained, s2, self.df)

    def fit(self, values: Array) -> Fit:
        coordinates, residuals = self.solve(values)
        return self.summarise(coordinates, squares(residuals))


def _factor_first(design: Array, untested: int) -> tuple[Array, int]:
    """The same model, starting with an indicator for each level of its largest factor, and how
    many those are. An intercept is a factor of one level."""
    if not untested or (design[:, 0] != 1).any():
        return design, 0
    largest, first, covered = range(1, 1), 1, np.zeros(len(design))
    for at in range(1, untested):
        if not np.isin(design[:, at], (0, 1)).all():
            first, covered = at + 1, 0 * covered
        elif (covered := covered + design[:, at]).max() > 1:
            first, covered = at, design[:, at]
        largest = max(largest, range(first, at + 1), key=len)
    indicators, others = design[:, largest], np.delete(design, [0, *largest], axis=1)
    return np.column_stack([1 - indicators.sum(axis=1), indicators, others]), len(largest) + 1


@lru_cache(maxsize=16)  # every block of probes asks again
def _orthonormal(values: bytes, shape: tuple[int, int], tested: int) -> tuple[Array, Array, int]:
    """A basis, the design's columns in it, and `_factor_first`'s number of levels."""
    design = np.frombuffer(values).reshape(shape)
    columns, levels = _factor_first(design, shape[1] - tested)
    basis, triangle = np.linalg.qr(columns)
    basis *= np.sign(np.diag(triangle))
    return basis, basis.T @ design, levels


def _outer_rows(basis: Array) -> Array:
    return (basis[:, :, None] * basis[:, None, :]).reshape(len(basis), -1)


@quietly
def _whitening(basis: Array, observed: Array) -> Array:
    """Gram-Schmidt for all probes at once. A column that missing values empty gets a zero row."""
    k = basis.shape[1]
    gram = (_outer_rows(basis).T @ observed.astype(float)).reshape(k, k, -1)
    whitening = np.zeros_like(gram)
    for j in range(k):
        earlier = whitening[:j, :j]
        overlap = np.einsum("ilp,lp->ip", earlier, gram[j, :j])
        length2 = gram[j, j] - squares(overlap)
        whitening[j, :j] = -np.einsum("ip,ilp->lp", overlap, earlier)
        whitening[j, j] = 1
        whitening[j] *= np.where(length2 > _DEPENDENT, 1 / np.sqrt(length2), 0)
    return whitening


def independent_columns(design: Array) -> list[int]:
    """The columns that add something to those before them."""
    kept: list[int] = []
    basis = np.zeros((len(design), 0))
    for index, column in enumerate(design.T):
        rest = column - basis @ (basis.T @ column)
        if rest @ rest > _DEPENDENT * (column @ column):
            kept.append(index)
            basis = np.column_stack([basis, rest / np.linalg.norm(rest)])
    return kept


def independent(*blocks: Array) -> Array:
    """The blocks side by side, without the columns that add nothing."""
    columns = np.hstack(blocks)
    return columns[:, independent_columns(columns)]


def natural_spline(x: Array, knots: Array) -> Array:
    """A natural cubic spline's basis, with knots at these quantiles. It spans the constant."""
    from scipy.interpolate import CubicSpline  # slow to import

    places = np.unique(np.quantile(x, knots))
    if len(places) == 1:
        return np.ones((len(x), 1))
    return CubicSpline(places, np.eye(len(places)), bc_type="natural")(x)


def effects_last(design: ArrayLike, contrasts: ArrayLike | None) -> tuple[Array, int]:
    """Rewrite a design so that its last coefficients are the contrasts (one per row)."""
    columns = np.asarray(design, dtype=np.float64)
    if len(independent_columns(columns)) < columns.shape[1]:
        raise ValueError("the design's columns are linearly dependent")
    if contrasts is None:
        return columns, 1
    weights = np.atleast_2d(np.asarray(contrasts, dtype=np.float64))
    untested = np.linalg.svd(weights)[2][len(weights) :].T
    return columns @ np.hstack([untested, np.linalg.pinv(weights)]), len(weights)
