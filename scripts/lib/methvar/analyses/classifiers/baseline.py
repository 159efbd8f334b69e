"""The elastic net that XGBoost is measured against."""

from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from methvar.analyses.classifiers.selection import held_out
from methvar.stats.arrays import Array

_INVERSE_PENALTIES = (0.03, 0.3, 3)
_LEAST_PROBABILITY = 1e-12


def _fitted(values: Array, codes: Array, levels: int, c: float) -> Callable[[Array], Array]:
    scaler = StandardScaler().fit(values.astype(float))
    model = LogisticRegression(
        C=c, l1_ratio=0.5, solver="saga", class_weight="balanced", tol=1e-3, random_state=0
    )
    model.fit(scaler.transform(values.astype(float)), codes)

    def scores(new: Array) -> Array:
        chances = np.zeros((len(new), levels))
        chances[:, model.classes_] = model.predict_proba(scaler.transform(new.astype(float)))
        return np.log(np.maximum(chances, _LEAST_PROBABILITY))

    return scores


def elastic_net(values: Array, codes: Array, folds: Array) -> Callable[[Array], Array]:
    """Gives log probabilities. Its penalty is the one with the least log loss over `folds`."""
    levels = codes.max() + 1

    def loss(c: float) -> float:
        scores = held_out(
            lambda train, test: _fitted(values[train], codes[train], levels, c)(values[test]), folds
        )
        return -(scores[np.arange(len(codes)), codes] / np.bincount(codes)[codes]).sum()

    return _fitted(values, codes, levels, min(_INVERSE_PENALTIES, key=loss))
