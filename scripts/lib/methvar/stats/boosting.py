"""XGBoost on samples x CpGs."""

from typing import Any

import numpy as np
from xgboost import Booster, DMatrix

from methvar.stats.arrays import Array

# Stated, because XGBoost's defaults for the tree method and base score change between versions.
_FIXED = {"tree_method": "exact", "base_score": 0.5, "nthread": 1}
RATE, SHALLOW_ROUNDS = 0.3, 300


def _boosted(values: Array, labels: Array, weights: Array, rounds: int, **aim: Any) -> Booster:
    matrix = DMatrix(values, labels, weight=weights, nthread=1)
    booster = Booster(_FIXED | aim, [matrix])
    for number in range(rounds):  # a fifth quicker than xgboost.train on matrices this small
        booster.update(matrix, number)
    return booster


def one_against_rest(values: Array, case: Array, rounds: int, rate: float = RATE) -> Booster:
    weights = np.where(case, (~case).sum() / max(case.sum(), 1), 1)
    return _boosted(values, case, weights, rounds, objective="binary:logistic", eta=rate)


def multiclass(
    values: Array, codes: Array, levels: int, rounds: int, rate: float = RATE
) -> Booster:
    """One model of all levels, in which every level weighs as much as the largest."""
    sizes = np.bincount(codes)
    weights = sizes.max() / sizes[codes]
    aim = {"objective": "multi:softprob", "num_class": levels}
    return _boosted(values, codes, weights, rounds, eta=rate, **aim)


def shallow(values: Array, codes: Array, weights: Array, per_tree: int, seed: int) -> Booster:
    """Many weak trees, each on a few random CpGs, so that none is indispensable."""
    settings = {
        "objective": "multi:softprob",
        "num_class": codes.max() + 1,
        "max_depth": 2,
        "eta": 0.05,
        "subsample": 0.7,
        "colsample_bytree": min(per_tree / values.shape[1], 1),
        "min_child_weight": 0.1,
        "seed": seed,
    }
    return _boosted(values, codes, weights, SHALLOW_ROUNDS, **settings)


def margins(booster: Booster, values: Array) -> Array:
    """Samples x levels of log probabilities up to a constant; or one column of log odds."""
    matrix = DMatrix(values, nthread=1)
    return booster.predict(matrix, output_margin=True, strict_shape=True).astype(float)


def contributions(booster: Booster, values: Array) -> Array:
    """Samples x levels x CpGs: each CpG's part in the margins, as Shapley values."""
    matrix = DMatrix(values, nthread=1)
    return booster.predict(matrix, pred_contribs=True, strict_shape=True)[:, :, :-1].astype(float)
