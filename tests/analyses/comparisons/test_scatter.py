"""Neither the jobs that a comparison is split into, nor the pieces of a score, change a result."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from methvar.analyses.comparisons import scatter, tables
from methvar.analyses.field_defects import signature
from methvar.analyses.field_defects.run import field_defects
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.engine import permute
from methvar.engine.comparison import Plan
from methvar.engine.stages import open_stage
from methvar.io.config import parse
from tests.builders import compare, groups, make_store, null_betas, settings


@pytest.fixture
def store(tmp_path):
    rng = np.random.default_rng(0)
    betas = null_betas(rng, 600, 60) / 2
    betas[:150, 20:] += 0.4 * (rng.random((150, 40)) < 0.4)
    betas[rng.random(betas.shape) < 0.01] = np.nan
    patients = [*range(40), *range(20, 40)]
    return make_store(tmp_path / "store", betas, group=groups(20, 20, 20), patient=patients)


@pytest.mark.parametrize("parts", [3, 20])
def test_ranges_of_probes_give_the_tables_of_one_job(store, tmp_path, monkeypatch, parts):
    # 12 blocks, so some of 20 ranges are empty
    monkeypatch.setattr(permute, "FOR_ARITHMETIC", 40 * 50)
    plan, observed = Plan(store, own := settings(permutations=50)), tmp_path / "observed"
    scatter.observe_probes(plan, 1, observed)
    ranges = [tmp_path / str(part) for part in range(parts)]
    for part, file in enumerate(ranges, 1):
        scatter.permute_range(plan, observed, 1, (part, parts), 1, file)
    split, whole = scatter.gather(plan, observed, ranges, 1), compare(store, own, 1, threads=2)
    assert whole.significant("bartlett").sum() > 50
    for table in (tables.probe_table, tables.summary_table, tables.chance_table):
        pd.testing.assert_frame_equal(table(split), table(whole), check_exact=True)


def test_without_permutations_nothing_is_significant_and_the_tests_stay(store):
    plain, permuted = (
        tables.probe_table(compare(store, settings(permutations=n), 1)) for n in (0, 20)
    )
    assert plain.filter(regex="significant|perm_fdr").isna().all(axis=None)
    pd.testing.assert_frame_equal(*(x.filter(regex="_(q|rank)$") for x in (plain, permuted)))


@pytest.mark.slow
def test_field_defects_are_the_same_in_small_pieces(store, monkeypatch):
    stages = {x: open_stage(store, settings("patient", case=x)) for x in "bc"}
    given = {"discovery": "b", "later": ["c"], "runs": 20, "splits": 2}
    own = parse(FieldDefectsSettings, given)
    whole, _ = field_defects(stages, {"x": store}, own, 1)
    monkeypatch.setattr(signature, "blocks", partial(signature.blocks, values=1))
    monkeypatch.setattr(signature, "_FEWEST_PER_PIECE", 30)
    assert len(whole["probes"]) > 60
    for name, table in field_defects(stages, {"x": store}, own, 1)[0].items():
        pd.testing.assert_frame_equal(table, whole[name], rtol=1e-9)
