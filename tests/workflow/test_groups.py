"""A cohort's `labels` and `expect`."""

import re

import pandas as pd
import pytest
import yaml

from methvar.errors import InputError
from methvar.workflow.study.load import load_study

IDS = [f"s{at:02}" for at in range(12)]
SHEET = {"code": ["01"] * 3 + ["yes"] * 4 + ['a: "b"'] * 5, "Label": ["x", "y"] * 6}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(SHEET, IDS).rename_axis("id").to_csv("s.csv")
    pd.DataFrame(0.5, ["cg1"], IDS).to_csv("m.csv")


def load(keys):
    return load_study(yaml.safe_load(f"cohorts: {{c: {{betas: m.csv, samples: s.csv, {keys}}}}}"))


def test_a_proposed_line_works_as_printed():
    sizes = "expect: {label: {well: 7, ill: 5}}"
    with pytest.raises(InputError) as caught:
        load(f"labels: unknown, {sizes}")
    [line] = re.findall(r"(?m)^ +(labels: .*)", caught.value.args[0])
    labels = load(f"{line}, {sizes}").study.cohorts["c"].dump()["labels"]
    assert labels == {"code": {"well": ["01", "yes"], "ill": ['a: "b"']}}


def test_sizes_count_excluded_samples_and_do_not_touch_the_store():
    sized = load("exclude: [s00], expect: {code: {01: 3, yes: [2, 4]}}")
    assert sized.wiring == load("exclude: [s00]").wiring


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("expect: {code: {yes: 5}}", "found 4, expected 5"),
        ("expect: {code: {gone: 5}}", "gone: found 0, expected 5"),
        ("expect: {cod: {yes: 4}}", "Did you mean 'code'"),
        ("expect: {code: {yes: many}}", "a whole number"),
        ("labels: unknown", "needs the sizes"),
        ("labels: unknown, expect: {label: {a: 6, b: 6}}", "cannot tell which level"),
        ("labels: unknown, expect: {label: {a: 2, b: 10}}", "No column's level counts fit"),
        ("labels: later", "Write `unknown`"),
        ("labels: [a, b]", "Write `unknown`"),
        ("labels: {code: {a: yes}, label: {b: x}}", "at most 1 key"),
        ("labels: {code: {a: yes, b: [01, yes]}}", "'yes' is in two groups"),
    ],
)
def test_mistakes_are_named(keys, said):
    with pytest.raises(InputError, match=re.escape(said)):
        load(keys)
