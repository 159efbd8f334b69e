"""The paper's search: forward selection for each level, then a grid over the levels' best sets."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from methvar.analyses.classifiers.candidates import Candidate
from methvar.analyses.classifiers.settings import CheckedClassifier
from methvar.stats import boosting
from methvar.stats.arrays import Array
from methvar.stats.calibration import probabilities
from methvar.stats.roc import curve, f1_score

Merit = tuple[float, ...]

# A few long steps rank rivals nearly as a hundred short ones do.
_RACING_ROUNDS, _RACING_RATE = 10, 0.8


class Step(NamedTuple):
    added: Candidate
    f1: float
    pr_auc: float


class Selection(NamedTuple):
    paths: list[list[Step]]  # by level
    sizes: tuple[int, ...]  # how many steps of each path are in the model

    @property
    def chosen(self) -> list[list[Candidate]]:
        pairs = zip(self.paths, self.sizes, strict=True)
        return [[step.added for step in path[:size]] for path, size in pairs]

    @property
    def rows(self) -> Array:
        return rows_of(candidate for level in self.chosen for candidate in level)


def rows_of(candidates: Iterable[Candidate]) -> Array:
    return np.unique(np.concatenate([candidate.rows for candidate in candidates]))


def held_out(predict: Callable[[Array, Array], Array], folds: Array) -> Array:
    """Every sample's result from `predict(training samples, its fold's samples)`."""
    tested = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    parts = [predict(np.flatnonzero(folds != folds[test[0]]), test) for test in tested]
    return np.concatenate(parts)[np.argsort(np.concatenate(tested))]


@dataclass(frozen=True)
class Training:
    """`values` is samples x `rows` of the store, with nothing missing."""

    values: Array
    rows: Array
    codes: Array
    splits: list[Array]  # for each repeat, every sample's fold
    settings: CheckedClassifier

    def of(self, rows: Array) -> Array:
        return self.values[:, np.searchsorted(self.rows, rows)]

    @property
    def _pace(self) -> tuple[int, float]:
        """The rounds and learning rate of a model that only ranks rivals."""
        if self.settings.racing and self.settings.rounds > _RACING_ROUNDS:
            return _RACING_ROUNDS, _RACING_RATE
        return self.settings.rounds, boosting.RATE

    def multiclass_scores(
        self, rows: Array, folds: Array, rounds: int, rate: float = boosting.RATE
    ) -> Array:
        values, levels = self.of(rows), self.codes.max() + 1

        def predict(train: Array, test: Array) -> Array:
            booster = boosting.multiclass(values[train], self.codes[train], levels, rounds, rate)
            return boosting.margins(booster, values[test])

        return held_out(predict, folds)

    def _macro_pr_auc(self, rows: Array, folds: Array) -> Merit:
        chances = probabilities(self.multiclass_scores(rows, folds, *self._pace)).T
        areas = [curve(p, self.codes == code).pr_auc for code, p in enumerate(chances)]
        return (float(np.mean(areas)),)

    def _f1_and_pr_auc(self, code: int, rows: Array, folds: Array) -> Merit:
        values, case = self.of(rows), self.codes == code

        def predict(train: Array, test: Array) -> Array:
            booster = boosting.one_against_rest(values[train], case[train], *self._pace)
            return boosting.margins(booster, values[test])

        odds = held_out(predict, folds)[:, 0]
        return float(f1_score(odds > 0, case)), float(curve(odds, case).pr_auc)

    def _race(
        self, entrants: Sequence[Array], judge: Callable[[Array, Array], Merit]
    ) -> tuple[int, Merit]:
        """The first entrant with the best mean merit, and that merit.

        With `racing`, the worse half drops out after an eighth, a quarter and half of the repeats.
        """
        merits: dict[int, list[Merit]] = {at: [] for at in range(len(entrants))}
        cuts = {-(-len(self.splits) // part) for part in (8, 4, 2) if self.settings.racing}

        def standing(at: int) -> tuple[Merit, int]:
            return tuple(np.mean(merits[at], axis=0).round(9).tolist()), -at

        for done, folds in enumerate(self.splits, 1):
            for at, so_far in merits.items():
                so_far.append(judge(entrants[at], folds))
            if done in cuts:
                leaders = sorted(merits, key=standing, reverse=True)[: -(-len(merits) // 2)]
                merits = {at: merits[at] for at in leaders}
        winner = max(merits, key=standing)
        return winner, standing(winner)[0]

    def _forward(self, code: int, candidates: list[Candidate]) -> list[Step]:
        path: list[Step] = []
        waiting = list(candidates)
        while waiting and len(path) < self.settings.steps:
            sets = [rows_of([*(step.added for step in path), other]) for other in waiting]
            winner, merit = self._race(sets, lambda *trial: self._f1_and_pr_auc(code, *trial))
            path.append(Step(waiting.pop(winner), *merit))
            if merit == (1, 1):  # no longer set could be preferred
                break
        return path

    def select(self, candidates: list[list[Candidate]]) -> Selection:
        paths = [self._forward(code, some) for code, some in enumerate(candidates)]
        grid = [Selection(paths, sizes) for sizes in _grid(paths, self.settings.combinations)]
        if len(grid) == 1:
            return grid[0]
        return grid[self._race([point.rows for point in grid], self._macro_pr_auc)[0]]


def _grid(paths: list[list[Step]], most: int) -> list[tuple[int, ...]]:
    """A set size for each level. A large grid keeps the points whose sets rank best in sum."""
    points: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    for path in paths:
        ranking = np.lexsort(([-step.pr_auc for step in path], [-step.f1 for step in path]))
        extended = (
            (total + rank, (*sizes, at + 1))
            for total, sizes in points
            for rank, at in enumerate(ranking.tolist())
        )
        points = sorted(extended)[:most]
    return [sizes for _, sizes in points]
