"""Ids and levels in a config are the text that was typed."""

import pytest
import yaml

from methvar.errors import InputError
from methvar.io.config import parse
from methvar.io.typed import as_typed
from methvar.workflow.study.files import check_yaml
from methvar.workflow.study.load import study_model


@pytest.fixture
def read(tmp_path):
    def study(text, **overrides):
        (file := tmp_path / "study.yaml").write_text(text)
        return parse(study_model(), as_typed(yaml.safe_load(text) | overrides, [file])).dump()

    return study


@pytest.mark.parametrize(
    "text", ["1.10", "010", "1_2", "12:30", "0x1F", "no", "null", "2020-01-02"]
)
def test_text_stays_as_typed(read, text):
    study = read(
        f"cohorts:\n  007: {{exclude: [{text}, 1.1], recode: {{x: {{{text}: a, 1.1: {text}}}}}}}\n"
        f"comparisons:\n  c: {{cohort: 007, case: {text}, where: {{x: {text}}}}}"
    )
    cohort, comparison = study["cohorts"]["007"], study["comparisons"]["c"]
    assert cohort["exclude"] == [text, "1.1"]
    assert cohort["recode"] == {"x": {text: "a", "1.1": text}}
    assert (comparison["cohort"], comparison["case"]) == ("007", [text])
    assert comparison["where"] == {"x": [text]}


def test_an_id_that_yaml_cannot_load_is_named(tmp_path):
    (file := tmp_path / "study.yaml").write_text("seed: 1\nexclude: [2020-13-45]")
    with pytest.raises(InputError, match=r"line 2: YAML takes 2020-13-45 .* in quotes"):
        check_yaml(file)


def test_numbers_switches_and_unset_keys_keep_their_meaning(read):
    study = read(
        "seed: 3\ncohorts:\n  a: &a {impute: yes, patient: null, exclude: ~, neighbours: 1_0}\n"
        "  b: {<<: *a, sex: }\ncomparisons: {c: {cohort: a, fdr: 0.10, case: ~}}",
        seed=4,
    )
    assert study["seed"] == 4
    assert study["cohorts"]["a"] == study["cohorts"]["b"]
    assert study["cohorts"]["a"]["impute"] is True
    assert study["cohorts"]["a"]["neighbours"] == 10
    assert "patient" not in study["cohorts"]["a"]
    assert study["comparisons"]["c"]["fdr"] == 0.1
    assert "case" not in study["comparisons"]["c"]
