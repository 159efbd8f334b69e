"""Replicates in a cohort that names no `patient`."""

import numpy as np
import pytest

from methvar.engine.design import Design
from methvar.engine.from_sheet import build_design
from methvar.engine.replicates import require_named_patients
from methvar.engine.settings import CohortColumns
from methvar.errors import InputError
from methvar.stats import beta_to_m, m_to_beta
from tests.builders import groups, make_store, null_betas, real_store, run, settings
from tests.shared import COHORTS, needs_shared

PEOPLE = np.repeat(np.arange(16), [2, 3] * 8)


def simulated(folder, noise, **columns):
    rng = np.random.default_rng(0)
    values = beta_to_m(null_betas(rng, 200, 16))[:, PEOPLE]
    betas = m_to_beta(values + rng.normal(0, noise, values.shape))
    betas[rng.random(betas.shape) < 0.02] = np.nan
    return make_store(folder, betas, group=groups(20, 20), **columns)


@pytest.mark.parametrize(("column", "noise"), [("title", 0.05), ("donor", 0.5)])
def test_the_run_stops_and_names_the_column(tmp_path, column, noise):
    store = simulated(tmp_path, noise, age=30 + PEOPLE % 11, **{column: PEOPLE})
    with pytest.raises(InputError, match=f'add `patient: "{column}"`'):
        run(store)
    assert run(store, patient=column, permutations=0).design.sizes == {"a": 8, "b": 8}
    assert run(store, patient="sample", permutations=0).design.sizes == {"a": 20, "b": 20}


def test_a_batch_or_a_permuted_column_stops_nothing(tmp_path):
    permuted = np.random.default_rng(1).permutation(PEOPLE)
    store = simulated(tmp_path, 0.05, chip=PEOPLE, donor=permuted)
    assert run(store, permutations=0).design.sizes == {"a": 20, "b": 20}


@needs_shared
@pytest.mark.parametrize("cohort", sorted(path.name for path in COHORTS.glob("*/")))
@pytest.mark.slow
def test_no_real_cohort_is_stopped(tmp_path, cohort):
    store = real_store(tmp_path, cohort)
    codes = store.sheet.levels("group").factorize()[0]
    samples = store.sheet.table[[]].assign(column=range(len(codes)), code=codes)
    assert require_named_patients(store, Design(samples, ["a", "b"]), CohortColumns()) is None


@needs_shared
def test_real_replicates_are_found(tmp_path):
    """One person was run twice in each tissue. Here the two tissues count as two people."""
    store = real_store(tmp_path, "placenta_cord_raw")
    table = store.sheet.table
    table["specimen"] = table["patient"] + table["group"]
    given = settings(reference="placenta", case="cord_blood")
    with pytest.raises(InputError, match=r"'specimen'.*\(4 of the 93"):
        require_named_patients(store, build_design(given, store.sheet), given)
