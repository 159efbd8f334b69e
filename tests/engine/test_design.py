"""Tested terms and covariates that are no columns of the sheet, on simulated values in memory."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from methvar.engine.block import Block
from methvar.engine.from_sheet import build_design
from methvar.engine.methods.registry import chosen_methods
from methvar.engine.observe import observe
from methvar.errors import InputError
from methvar.io.sheet import Sheet
from methvar.io.store import InMemory
from methvar.stats import beta_to_m
from tests.builders import groups, null_betas, settings

IDS = pd.Index([f"s{at:02}" for at in range(36)], name="sample")


@pytest.fixture
def samples():
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(36, 3)), IDS, ["dose", "age", "factor"])
    return numbers.assign(group=groups(12, 12, 12))


def design_of(samples, **given):
    return build_design(settings(**given), Sheet(samples.astype("str"), "sheet"))


def test_groups_and_exposures_are_named_terms(samples):
    several = design_of(samples, group="group", levels=list("bac"))
    assert several.terms.sum().to_dict() == {"a": 12, "c": 12}
    trend = design_of(samples, exposure="dose")
    np.testing.assert_allclose(trend.terms["dose"], samples["dose"] - samples["dose"].mean())


@pytest.mark.parametrize("tested", [["dose"], ["dose", "age"]])
def test_interactions_and_an_added_covariate_match_statsmodels(samples, tested):
    betas = null_betas(np.random.default_rng(1), 20, 36)
    betas[0, 3] = np.nan
    by_group = design_of(samples, covariates=tested)
    interactions = samples[tested].mul(by_group.terms["b"], axis=0).dropna()
    design = replace(by_group, exposures=interactions[::-1]).adjusted_for("group", by_group.terms)
    design = design.adjusted_for("estimated", samples[["factor"]][::-1])

    fit = Block(betas[:, design.columns], design).m.mean_fit
    limma = chosen_methods(settings(methods=["limma"]), design)
    result = observe(InMemory(betas), design, limma, lambda _: {}, 1).test_results["limma"]
    slopes = " + ".join(tested)
    for probe, values in enumerate(beta_to_m(betas)):
        table = samples.assign(m=values).query("group != 'c'")
        full = smf.ols(f"m ~ group * ({slopes}) + factor", table).fit()
        f = full.compare_f_test(smf.ols(f"m ~ group + {slopes} + factor", table).fit())[0]
        assert fit.explained[probe] / fit.s2[probe] == pytest.approx(f, rel=1e-9)
        if len(tested) == 1:
            coefficient = full.params["group[T.b]:dose"]
            assert result.columns["coef"][probe] == pytest.approx(coefficient, rel=1e-9)
    assert result.tested.all()


def test_an_added_covariate_may_not_be_confounded(samples):
    design = design_of(samples)
    with pytest.raises(InputError, match="'estimated' is confounded"):
        design.adjusted_for("estimated", 2 * design.terms)


def test_a_matrix_in_memory_keeps_its_precision():
    betas = null_betas(np.random.default_rng(1), 20, 6)
    values = InMemory(betas).values_at(np.array([7, 2]), np.array([5, 0]))
    np.testing.assert_array_equal(values, betas[[7, 2]][:, [5, 0]], strict=True)
