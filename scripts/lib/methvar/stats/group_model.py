"""The linear model of samples in groups, from whose fit the tests take their moments."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from methvar.stats.arrays import (
    Array,
    by_sample,
    indicators,
    quietly,
    sorted_by_group,
    squares,
    zero_filled,
)
from methvar.stats.compiled import compiled_loops
from methvar.stats.lazy import lazy
from methvar.stats.linear import Fit, LeastSquares
from methvar.stats.moments import Moments, central_sums, groups_vary

# The gain in log-likelihood that ends a fit, its most rounds, and the share of a group's sum of
# squares that is only rounding. Permutations are in float32.
_PRECISION = {"float64": (1e-20, 2000, 1e-12), "float32": (1e-4, 40, 1e-5)}


class GroupCovariates:
    """Covariates of the mean, in the model that gives each group its own variance."""

    @quietly
    def __init__(self, covariates: Array, members: Array, observed: Array) -> None:
        """Results have the type of `members`."""
        within = covariates - members @ np.linalg.lstsq(members.astype(float), covariates)[0]
        basis, self._is_diagonal = np.linalg.qr(within)[0], members.shape[1] == 2 and observed.all()
        # Turned so that no two columns overlap in the first group, and so neither in a second.
        self.basis = basis = basis @ np.linalg.eigh(basis.T @ (members[:, :1] * basis))[1]
        by_group = members.T[:, None, :] * basis.T
        self._columns = by_group[:-1].reshape(-1, len(basis)).astype(members.dtype)
        patterns = (observed[:, :1] if observed.all() else observed).astype(float)
        # As plain matrices: a stack of them would be multiplied one thin piece at a time.
        sums, n, gram = (
            (x.reshape(-1, len(basis)) @ patterns).reshape(*x.shape[:-1], -1)
            for x in (by_group, members.T, by_group[:, :, None, :] * basis.T)
        )
        gram -= sums[:, :, None] * sums[:, None] / n[:, None, None]
        gram = np.where(np.abs(gram) > 1e-12, gram, 0).reshape(-1, patterns.shape[1])
        self._gram = np.empty((len(gram), observed.shape[1]), members.dtype)
        self._gram[:] = gram

    def crossed(self, residuals: Array) -> Array:
        return (self._columns @ residuals).reshape(-1, self.basis.shape[1], residuals.shape[1])

    @quietly
    def reweighted(self, moments: Moments) -> Array:
        """The groups' sums of squares in that model; NaN where the covariates fit one exactly."""
        assert moments.crossed is not None
        loops, n = compiled_loops(), np.ascontiguousarray(moments.n)
        ss = np.array(moments.ss.reshape(-1, *n.shape).swapaxes(0, 1), order="C")
        crossed = np.moveaxis(moments.crossed.reshape(-1, *moments.crossed.shape[-3:]), 0, 2)
        work = loops.lanes.scratch(loops.reweighting.SLOTS, len(self._gram), ss.dtype)
        how = bool(self._is_diagonal), *_PRECISION[ss.dtype.name]
        loops.reweighting.reweighted_ss(ss, np.ascontiguousarray(crossed), self._gram, n, how, work)
        return ss.swapaxes(0, 1).reshape(moments.ss.shape)


class GroupModel:
    """`matrix` has an intercept, any covariates, and then the `tested` columns.

    `members` is samples x groups. Values are samples x probes, with 0 where not `observed`.
    """

    compared: Array | None = None  # as in `Moments`

    def __init__(
        self,
        matrix: Array,
        tested: int,
        members: Array,
        observed: Array,
        dtype: DTypeLike = np.float64,
    ) -> None:
        self.matrix, self.tested, self.observed = matrix, tested, observed
        self.dtype, self.members = np.dtype(dtype), members.astype(dtype)
        self.is_complete = bool(observed.all())
        self.n = self.members.T @ (observed[:, :1] if self.is_complete else observed).astype(dtype)
        self.n = self.n.repeat(observed.shape[1], axis=1) if self.is_complete else self.n

    @lazy
    def full(self) -> LeastSquares:
        return LeastSquares(self.matrix, self.observed, self.tested, self.dtype)

    @lazy
    def sorted_members(self) -> tuple[Array, Array]:
        return sorted_by_group(self.members.argmax(axis=1))

    @lazy
    def group_covariates(self) -> GroupCovariates | None:
        """None without covariates, and where the tested columns are not the groups."""
        covariates, effect = np.hsplit(self.matrix[:, 1:], [-self.tested])
        if covariates.size and np.array_equal(effect, self.members[:, 1:]):
            return GroupCovariates(covariates, self.members, self.observed)
        return None

    @quietly
    def mean(self, values: Array) -> Array:
        """Each probe's mean over its observed samples."""
        return values.sum(axis=0) / self.n.sum(axis=0)

    @lazy
    def typical(self) -> Array:
        """Groups x tested columns."""
        return self.members.T @ self.matrix[:, -self.tested :] / self.members.sum(axis=0)[:, None]

    def group_means(self, effects: Array) -> Array:
        """Each group's mean without its covariates' part, up to a constant.

        `effects` are the coefficients of the last so many columns.
        """
        return self.typical[:, -effects.shape[-2] :].astype(self.dtype) @ effects

    def moments(self, effects: Array, residuals: Array, highest: int = 2) -> Moments:
        """The groups' moments, from the tested columns' coefficients and the residuals."""
        sums = central_sums(residuals, self.members, highest)
        return replace(Moments(self.n, self.group_means(effects), *sums), compared=self.compared)

    def with_crossed(self, moments: Moments, residuals: Array) -> Moments:
        covariates = self.group_covariates
        return replace(moments, crossed=covariates.crossed(residuals)) if covariates else moments


class GroupFit(NamedTuple):
    model: GroupModel
    fit: Fit
    moments: Moments


def fit_by_group(
    values: ArrayLike, codes: Array, covariates: ArrayLike | None = None, highest: int = 2
) -> GroupFit:
    """Fit a whole probes x samples matrix at once, as the public functions do."""
    if not codes.any():
        raise ValueError("`groups` must hold at least two different labels")
    data, members = by_sample(values), indicators(codes)
    others = [] if covariates is None else [np.asarray(covariates, dtype=np.float64)]
    matrix = np.column_stack([np.ones(len(codes)), *others, members[:, 1:]])
    model = GroupModel(matrix, int(codes.max()), members, ~np.isnan(data))
    coordinates, residuals = model.full.solve(zero_filled(data))
    fit = model.full.summarise(coordinates, squares(residuals))
    # A constant group's residuals are rounding errors, which a test would take for a variance.
    residuals[~(groups_vary(data, codes) & model.full.estimable)[codes]] = 0
    moments = model.moments(model.full.effects(coordinates), residuals, highest)
    return GroupFit(model, fit, model.with_crossed(moments, residuals))
