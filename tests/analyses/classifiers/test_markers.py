"""The wide model's choice of CpGs, against the same rule written with pandas."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from methvar.analyses.classifiers import markers
from methvar.engine.from_sheet import level_design
from tests.analyses.classifiers.builders import entry
from tests.builders import groups, make_store


def by_pandas(betas, labels, most):
    """`betas` is samples x CpGs."""
    levels = betas.groupby(labels)
    counts = levels.count()
    usable = (counts.div(levels.size(), axis=0) >= 0.6).all() & (betas.notna().mean() >= 0.8)
    usable &= betas.nunique() > 1
    spreads = np.sqrt((levels.var() * (counts - 1)).sum() / (counts - 1).sum())[usable]
    scaled = levels.mean().loc[:, usable] / (spreads + spreads.median())
    gaps = (abs(scaled.loc[a] - scaled.loc[b]) for a, b in combinations(scaled.index, 2))
    return sorted({row for gap in gaps for row in gap.nlargest(most).index}), spreads


@pytest.mark.parametrize("seed", range(4))
def test_each_training_set_gets_the_markers_of_its_own_samples(tmp_path, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    labels = groups(*rng.integers(7, 12, 2 + seed))
    betas = rng.random((300, len(labels))).astype(np.float32)
    betas[rng.random(betas.shape) < 0.1], betas[:20] = np.nan, 0.3
    store, eligible = make_store(tmp_path, betas, group=labels), rng.random(300) < 0.9
    design = level_design(entry(), store.sheet, keep_repeats=True)
    trainings = [np.arange(len(labels)) % 4 != fold for fold in range(5)]
    monkeypatch.setattr(markers, "PER_LEVEL", 10)
    monkeypatch.setattr(markers, "BACKGROUND", 40)
    most = 10 * (2 + seed) // len(list(combinations(range(2 + seed), 2)))
    found = markers.find_markers(store, eligible, design, trainings, seed)
    for held, own in zip(trainings, found, strict=True):
        frame = pd.DataFrame(betas.T.astype(float)).loc[design.columns[held], eligible]
        rows, spreads = by_pandas(frame, design.codes[held], most)
        assert own.rows.tolist() == rows
        assert own.usual_spread == pytest.approx(spreads.median())
        assert len(set(own.background) & set(spreads.index)) == 40


def test_leaders_do_not_depend_on_how_the_rows_arrive():
    rng = np.random.default_rng(0)
    for _ in range(50):
        scores, leaders = rng.integers(0, 30, 200).astype(float), markers._Leaders(25)
        for rows in np.array_split(np.arange(200), rng.integers(1, 40)):
            leaders.add(rows, scores[rows])
        assert leaders.rows.tolist() == pd.Series(scores).nlargest(25).index.tolist()
