"""The fast shuffles against plain loops that move each probe's residuals one shuffle at a time."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from methvar import stats
from methvar.analyses.comparison.block import Block
from methvar.analyses.comparison.methods.registry import METHODS
from methvar.analyses.comparison.shuffled_block import ShuffledBlock
from methvar.stats.linear import Fit
from methvar.stats.moderated import moderated_f
from methvar.stats.shuffled import Shuffles
from methvar.stats.tails import chi2_of_p
from tests.builders import all_values, groups, make_store, null_betas, run

MEAN_TESTS = {"joint", "limma", "welch", "brunner_munzel"}
DESIGNS = {
    "plain": {"methods": list(METHODS)},
    "covariates": {"methods": list(METHODS), "covariates": ["age", "batch"]},
    "paired": {"paired": True, "patient": "person", "covariates": ["age"]},
    "strata": {"strata": "batch"},
    "levels": {"group": "three", "levels": ["a", "b", "c"], "covariates": ["age"]},
    "exposure": {"exposure": "age", "covariates": ["batch"]},
}


def moved(values, order):
    """Follow the shuffle past missing places."""
    result = values.copy()
    for place in np.flatnonzero(~np.isnan(values)):
        source = order[place]
        while np.isnan(values[source]):
            source = order[source]
        result[place] = values[source]
    return result


def residuals(values, columns, scaled):
    seen = ~np.isnan(values)
    hat = columns[seen] @ np.linalg.pinv(columns[seen])
    result = values.copy()
    result[seen] = (values[seen] - hat @ values[seen]) / np.sqrt(1 - scaled * np.diag(hat))
    return result


def strength_by_hand(method, outcome, betas, order):
    """Shuffle, then treat the result as if it had been observed."""
    design, of_mean = method.design, method.name in MEAN_TESTS
    columns = design.matrix[:, : -design.tested] if of_mean else design.matrix
    if design.paired and method.name == "limma":
        people = design.samples["patient"].to_numpy(str)
        columns = np.hstack([columns, people[:, None] == np.unique(people)])
    values = betas if method.scale == "beta" else stats.beta_to_m(betas)
    values = np.array([moved(residuals(row, columns, not of_mean), order) for row in values])
    block = Block(values, design)
    block.m = block.beta
    measured = method.measure(block)
    if outcome.prior is not None:
        return moderated_f(Fit(*measured[2:]), outcome.prior)
    return chi2_of_p(measured[1]) if hasattr(method, "shuffled_p") else measured[0]


@pytest.mark.parametrize("missing", [0, 0.12])
@pytest.mark.parametrize("name", DESIGNS)
def test_every_method_shuffles_as_a_plain_loop_would(tmp_path, name, missing):
    rng = np.random.default_rng(0)
    betas = null_betas(rng, 40, 36)
    betas[:10, 18:] **= 1.5
    betas[rng.random(betas.shape) < missing] = np.nan
    store = make_store(
        tmp_path,
        betas,
        group=groups(18, 18),
        three=groups(12, 12, 12),
        person=np.tile(np.arange(18), 2),
        age=rng.normal(50, 8, 36),
        batch=np.tile(["x", "y"], 18),
    )
    result = run(store, permutations=20, **DESIGNS[name])
    betas = all_values(store).astype(float)
    orders = result.design.exchange.draw(4, rng)
    block = ShuffledBlock(
        Block(betas, result.design), Shuffles(orders, result.design.codes), np.arange(len(betas))
    )
    for method in result.methods:
        outcome = result.outcomes[method.name]
        expected = [strength_by_hand(method, outcome, betas, order) for order in orders]
        assert np.isfinite(expected).all()
        actual = method.shuffle(block, outcome).strength
        assert_allclose(actual, expected, rtol=1e-3, atol=1e-3, err_msg=method.name)
