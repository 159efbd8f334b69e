"""A linear model fitted to every draw of permuted or flipped values, in float32."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from methvar.stats.arrays import Array, sorted_by_group
from methvar.stats.compiled import NO_ROWS, compiled_loops
from methvar.stats.group_model import GroupModel
from methvar.stats.linear import Fit, LeastSquares
from methvar.stats.moments import Moments

_NO_PAIRS = np.empty((0, 2), np.uint32)


class Wanted(NamedTuple):
    """What to keep of a model's fits."""

    model: LeastSquares
    fit: bool = False
    robust_error: bool = False
    typical: Array | None = None  # `GroupModel.typical`, for the groups' means


class Deviating(NamedTuple):
    """A second fit, to DiffVar's deviations from the first; with pairs, to their differences."""

    wanted: Wanted
    is_squared: bool
    inflation: Array


def _rows(values: Array | None) -> Array:
    return NO_ROWS if values is None else np.require(values, np.float32, ["C", "W"])


@lru_cache(maxsize=4)  # several refits of a block share their models
def for_loops(model: LeastSquares) -> Any:
    (samples, k), levels = model.basis.shape, model.levels
    level = np.abs(model.basis[:, : max(levels, 1)]).argmax(axis=1)
    dense = np.zeros((max(-(-(k - levels) // 4) * 4, 4), samples), np.float32)
    dense[: k - levels] = model.basis.T[levels:]
    factor = (
        level.astype(np.uint32),
        *sorted_by_group(level),
        _rows(model.basis[:, :levels].max(axis=0)),
    )
    gaps = NO_ROWS, NO_ROWS
    if model.whitening is not None:
        gaps = _rows(model.whitening.reshape(k * k, -1)), _rows(model.observed)
    return compiled_loops().least_squares.Model(
        k, np.arange(samples, dtype=np.uint32), *factor, dense, *gaps
    )


def room_for(slots: int, samples: int, *models: Any) -> Array:
    """The loops' scratch room for these results of `for_loops`."""
    rows = max(samples + 4, *(len(model.whitening) for model in models))
    return compiled_loops().lanes.scratch(slots, rows)


class Fits:
    """One model's results, as draws x ... x probes."""

    def __init__(self, wanted: Wanted, shape: tuple[int, int]) -> None:
        self._model = model = wanted.model
        to_means = None
        if wanted.typical is not None:
            to_means = wanted.typical[:, -model.tested :] @ model.to_effects
        to_means, weights = _rows(to_means), model.error_weights if wanted.robust_error else None
        sizes = model.tested * wanted.fit, len(to_means), 2 if wanted.robust_error else wanted.fit
        results = (np.empty((int(size), *shape), np.float32) for size in sizes)
        self.stage = compiled_loops().refits.Stage(
            for_loops(model), to_means, _rows(weights), *results
        )

    @property
    def coordinates(self) -> Array:
        """Of the tested columns."""
        return self.stage.coordinates.swapaxes(0, 1)

    @property
    def fit(self) -> Fit:
        return self._model.summarise(self.coordinates, self.stage.errors[0])

    @property
    def robust_error(self) -> Array:
        return self.stage.errors[1]

    @property
    def means(self) -> Array:
        return self.stage.means.swapaxes(0, 1)


class Refit:
    """The `first` model's fits, and of its residuals: the `groups`' moments up to the `highest`,
    their `crossed` sums, the `pair_sums`, and the fits of their deviations.

    `pairs` is their places, as 2 x pairs, and where both have a value.
    """

    def __init__(
        self,
        values: Array,
        draws: Any,
        first: Wanted,
        groups: GroupModel | None = None,
        highest: int = 2,
        crossed: bool = False,
        pairs: tuple[Array, Array] | None = None,
        deviating: Deviating | None = None,
    ) -> None:
        loops, shape = compiled_loops().refits, (len(draws.orders), values.shape[1])

        def room(*sizes: int) -> Array:
            return np.empty((*sizes, *shape), np.float32)

        self._groups, self.first = groups, Fits(first, shape)
        self.second = Fits(deviating.wanted if deviating else Wanted(first.model), shape)
        members, bounds = groups.sorted_members if groups else (_NO_PAIRS[:, 0], np.zeros(1, int))
        covariates = groups.group_covariates if groups and crossed else None
        columns = _rows(covariates.basis[members].T if covariates else None)
        self._grouped = loops.Grouped(
            members,
            bounds,
            columns,
            room(highest - 1 if groups else 0, len(bounds) - 1),
            room(len(bounds) - 2 if covariates else 0, len(columns)),
        )
        places = np.ascontiguousarray(pairs[0].T, np.uint32) if pairs else _NO_PAIRS
        self.pair_sums = room(5 if pairs and not deviating else 0)
        wanted = (
            self.first.stage,
            self._grouped,
            loops.Paired(places, _rows(pairs[1] if pairs else None), self.pair_sums),
            loops.Deviating(
                _rows(deviating.inflation if deviating else None),
                bool(deviating and deviating.is_squared),
                self.second.stage,
            ),
        )
        models = self.first.stage.model, self.second.stage.model
        loops.refit(values, draws, wanted, room_for(loops.REFIT_SLOTS, len(values), *models))

    @property
    def powers(self) -> Array:
        """Powers from 2 on x draws x groups x probes."""
        return self._grouped.powers.swapaxes(1, 2)

    @property
    def moments(self) -> Moments:
        """The means are NaN unless the first model gave them."""
        assert self._groups is not None
        powers, crossed = self.powers, self._grouped.crossed
        means = self.first.means
        if not means.size:
            means = np.broadcast_to(np.float32(np.nan), powers[0].shape)
        moments = replace(Moments(self._groups.n, means, *powers), compared=self._groups.compared)
        return replace(moments, crossed=np.moveaxis(crossed, 2, 0)) if len(crossed) else moments
