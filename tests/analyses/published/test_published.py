"""Published figures: their references, and the run's counterparts."""

import re

import pandas as pd
import pytest
import yaml

from methvar.analyses.published.run import figures_table
from methvar.errors import InputError
from methvar.io.tables import write_table
from methvar.workflow.study.load import load_study

STUDY = """
cohorts: {one: {simulated: {probes: 100, controls: 10, patients: 10}}}
comparisons:
  first: {cohort: one, group: tissue, reference: normal, case: tumour, methods: [limma]}
published:
  paper: {source: A paper., figures: [{what: Hits, paper: 5, at: Fig. 1, table: comparisons/%s}]}
"""


def figures(reference):
    return load_study(yaml.safe_load(STUDY % reference))["published"]["paper"].figures


@pytest.fixture
def measured(tmp_path):
    (tmp_path / "comparisons" / "first").mkdir(parents=True)
    table = {"top": [10, 20, 20], "shared": [4, 5, 6], "p": [0.5, None, 0.1]}
    write_table(pd.DataFrame(table), tmp_path / "comparisons" / "first" / "overlap.tsv")
    return lambda keys: figures_table(figures(f"first/overlap.tsv, {keys}"), tmp_path)


@pytest.mark.parametrize(
    ("keys", "values"),
    [
        ("rows: {}", {"count": 3}),
        ("rows: {top: 30}", {"count": 0}),
        ("rows: {top: 20}, share: {shared: [4, 5]}", {"share": 0.5}),
        ("rows: {top: 10}, value: shared, beside: [p]", {"shared": 4, "p": 0.5}),
        ("rows: {top: 10}, value: shared, per: top", {"share": 0.4}),
    ],
)
def test_a_figure_is_a_count_a_share_or_a_cell(measured, keys, values):
    assert measured(keys).set_index("measure")["value"].to_dict() == values


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("rows: {top: 30}, value: shared", "no such result"),
        ("rows: {shared: 5}, value: p", "no such result"),
        ("needs: {cohort: one, columns: [age, stage]}", "one has no column named 'stage'."),
        ("needs: {cohort: one, pairs: true}", "pair each patient's samples"),
    ],
)
def test_a_figure_without_a_counterpart_says_why(measured, keys, reason):
    [row] = measured(keys).itertuples()
    assert pd.isna(row.value)
    assert reason in row.reason


def test_a_cell_must_be_in_one_row(measured):
    with pytest.raises(InputError, match="2 rows"):
        measured("rows: {top: 20}, value: shared")


@pytest.mark.parametrize(
    ("reference", "said"),
    [
        ("frist/summary.tsv", "Did you mean 'first'"),
        ("first/sumary.tsv", "Did you mean 'comparisons/first/summary.tsv'"),
        ("summary.tsv", "Give a table under `outdir`"),
        ("first/summary.tsv, value: selcted", "Did you mean 'selected'"),
        ("first/summary.tsv, rows: {method: diffvar}", "no row will have method 'diffvar'"),
        ("first/probes.tsv.gz, rows: {diffvar_selected: true}", "does not run diffvar"),
        ("first/probes.tsv.gz, rows: {limma_selcted: true}", "Did you mean 'limma_selected'"),
        ("first/hits.tsv, rows: {limma_selected: true}", "offers no 'limma_selected'"),
        ("first/summary.tsv, per: tested", "goes with `value`"),
        ("first/summary.tsv, needs: {cohort: two}", "'two' is not among the cohorts"),
    ],
)
def test_references_are_checked_before_any_job(reference, said):
    with pytest.raises(InputError, match=re.escape(said)):
        figures(reference)


@pytest.mark.parametrize(
    "reference",
    [
        "first/probes.tsv.gz, rows: {limma_selected: true}, share: {limma_significant: true}",
        "first/hits.tsv, rows: {method: limma}, share: {type: 2}",
    ],
)
def test_columns_that_depend_on_the_study_can_be_quoted(reference):
    [figure] = figures(reference)
    assert len(figure.columns) == 2
