"""`methvar predict`, with a model trained on simulated samples."""

import io
import json
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from methvar.analyses.classifiers.model import load_model, save_model
from methvar.analyses.classifiers.model_input import read_cpgs
from methvar.cli.main import main
from methvar.stats import beta_to_m
from tests.analyses.classifiers.builders import LABELS, planted, trained
from tests.builders import groups

TRUTH = groups(2, 2, 2)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("predict")
    classifier = trained(folder, planted(LABELS))
    for kind in ("wide", "panel"):
        save_model(classifier.model(kind), folder / kind / "model")
    shutil.rmtree(folder / "train")
    return folder


@pytest.fixture
def model(models, request):
    return models / getattr(request, "param", "wide") / "model"


either = pytest.mark.parametrize("model", ["wide", "panel"], indirect=True)
panel = pytest.mark.parametrize("model", ["panel"], indirect=True)


@pytest.fixture
def betas():
    probes = pd.Index([f"cg{i}" for i in range(80)], name="probe")
    return pd.DataFrame(planted(TRUTH, 5).round(4), probes, ["007", "7", "1-A", "s10", "s2", "é"])


@pytest.fixture
def predict(model, tmp_path, monkeypatch, capsys):
    def run(matrix, *options, folder=model, **saving):
        file = tmp_path / "new.txt"
        matrix.to_csv(file, **saving)
        monkeypatch.setattr(sys, "argv", ["methvar", "predict", str(folder), str(file), *options])
        main()
        printed = capsys.readouterr().out or "sample"
        return pd.read_csv(io.StringIO(printed), sep="\t", dtype=str).set_index("sample")

    return run


def cpgs_of(model):
    return json.loads((model / "model.json").read_text())["cpgs"]


def assert_same_calls(first, second):
    """For betas that agree only to the precision of a float32."""
    words = ["best", "call", "withheld"]
    assert_frame_equal(first[words], second[words])
    numbers = (calls.drop(columns=[*words, "top_cpgs"]).astype(float) for calls in (first, second))
    assert_frame_equal(*numbers, rtol=2e-6)


def test_calls_are_printed_as_utf_8_in_any_locale(predict, betas, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "ascii"))
    predict(betas[["s2"]].add_prefix("Zoë "))
    assert "Zoë s2" in printed.getvalue().decode()


@either
def test_the_model_is_json_and_calls_new_samples(model, predict, betas, tmp_path):
    assert all(file.suffix == ".json" and json.loads(file.read_text()) for file in model.iterdir())
    calls = predict(betas)
    assert calls["call"].to_dict() == dict(zip(betas, TRUTH, strict=True))
    predict(betas[["s2"]], "-o", str(tmp_path / "calls.tsv"))  # which the next replaces
    assert predict(betas, "-o", str(tmp_path / "calls.tsv"), folder=model.parent).empty
    saved = pd.read_csv(tmp_path / "calls.tsv", sep="\t", dtype=str).set_index("sample")
    assert_frame_equal(saved, calls)


@either
def test_order_company_and_format_change_nothing(predict, betas):
    expected, rng = predict(betas), np.random.default_rng(0)
    forms = [{}, {"sep": "\t", "index_label": False}, {"sep": ";", "decimal": ","}, {"quoting": 1}]
    for form in forms * 5:
        samples = rng.permutation(betas.columns)[: rng.integers(1, 7)]
        found = predict(betas.iloc[rng.permutation(80)][samples], **form)
        assert_frame_equal(found, expected.loc[samples])
    for sample in betas:
        assert_frame_equal(predict(betas.iloc[::-1][[sample]]), expected.loc[[sample]])
    ids_last = betas.assign(probe=betas.index).reset_index(drop=True)
    assert_frame_equal(predict(ids_last, index_label="Index"), expected)
    assert_frame_equal(predict(betas.assign(gene="TP53")), expected)
    assert_same_calls(predict(betas.apply(beta_to_m), "--m-values"), expected)


def test_epicv2_replicates_are_averaged(predict, betas):
    low = betas * 0.5
    high = (betas * 1.5).clip(upper=1)
    replicates = pd.concat([low.add_suffix("_TC11", axis=0), high.add_suffix("_BC21", axis=0)])
    assert_same_calls(predict(replicates), predict((low + high) / 2))


@panel
def test_coverage_is_per_sample_and_too_little_withholds_the_call(model, predict, betas, tmp_path):
    cpgs, expected = cpgs_of(model), predict(betas)
    betas.loc[cpgs[0], "007"] = betas.loc[cpgs, "7"] = np.nan
    calls = predict(betas)
    assert float(calls.loc["007", "coverage"]) == pytest.approx(1 - 1 / len(cpgs))
    assert calls["withheld"].iloc[:2].tolist() == ["low coverage"] * 2
    assert calls.loc["7", ["best", "probability", "call"]].isna().all()
    assert_frame_equal(calls.iloc[2:], expected.iloc[2:])


@panel
def test_missing_cpgs_never_turn_a_call(model, predict, betas, tmp_path):
    lenient = shutil.copytree(model, tmp_path / "lenient")
    facts = json.loads((model / "model.json").read_text())
    (lenient / "model.json").write_text(
        json.dumps(facts | {"min_coverage": 0, "min_probability": 0})
    )
    reasons = set()
    for kept in cpgs_of(model):
        calls = predict(betas.loc[[kept, "cg50", "cg51"]], folder=lenient)
        assert (calls["call"].isna() | (calls["call"] == TRUTH)).all()
        reasons |= set(calls["withheld"].fillna("called"))
    assert reasons == {"called", "missing CpGs decide"}


@panel
def test_undetected_values_count_as_missing(predict, betas):
    table = betas[["s2"]].add_suffix(".AVG_Beta").assign(**{"s2.Detection Pval": 0.0})
    table.iloc[:9, 1] = 0.3
    assert predict(table)["withheld"].to_dict() == {"s2": "low coverage"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda betas: betas * 100, "look like percentages"),
        (lambda betas: betas.iloc[20:], "none of the model's"),
        (lambda betas: betas.iloc[:0], "holds no table"),
        (lambda betas: betas.iloc[:, [0, 0]], "repeats the columns '007'"),
        (lambda betas: pd.concat([betas, betas.iloc[:1]]), "repeats the probes 'cg0'"),
    ],
)
@panel
def test_a_wrong_matrix_is_refused_and_leaves_no_file(predict, betas, change, message, tmp_path):
    with pytest.raises(SystemExit, match=message):
        predict(change(betas), "--output", str(tmp_path / "calls.tsv"))
    assert [file.name for file in tmp_path.iterdir()] == ["new.txt"]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("model.json", '"format_version": 2', '"format_version": 3', "Upgrade methvar"),
        ("model.json", '"medians"', '"means"', "damaged or incomplete .no 'medians'"),
        ("model.json", "}", "", "damaged"),
        ("model.json", '"cpgs": [', '"cpgs": ["cg70",', "do not fit the trees"),
        ("model.json", '"limits": [', '"limits": [1,', "its limits do not fit"),
        ("model.json", '"intercepts": [', '"intercepts": [null, 1, 1], "_": [', "its intercepts"),
        ("model.json", '"background"', '"other"', "no 'background'"),
        ("trees.json", "learner", "x", "trees.json is not the one"),
    ],
)
def test_a_later_or_damaged_model_is_refused(
    model, predict, betas, tmp_path, file, old, new, message
):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / file).write_text((copy / file).read_text().replace(old, new))
    with pytest.raises(SystemExit, match=message):
        predict(betas, folder=copy)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"model": "panel"}, "`model` does not name the model .*NAME/models/"),
        ({"model": "Wide"}, "`model` does not name the model"),
        ({"min_probability": 70}, "`min_probability` is 70. Give a number from 0 to 1"),
        ({"min_coverage": "50%"}, "`min_coverage` is '50%'. Give a number from 0 to 1"),
        ({"limits": [-1, 1, 1]}, "its limits are not above 0"),
        ({"levels": ["a", "a", "b"]}, "its levels repeat"),
        ({"training": None}, "damaged"),
    ],
)
def test_a_wrong_edit_of_the_model_is_refused(model, predict, betas, tmp_path, edit, message):
    file = shutil.copytree(model, tmp_path / "copy") / "model.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | edit))
    with pytest.raises(SystemExit, match=message):
        predict(betas, folder=file)


def test_predictions_with_a_users_own_column_are_not_replaced(predict, betas, tmp_path):
    predict(betas).assign(notes="mine").to_csv(tmp_path / "calls.tsv", sep="\t")
    with pytest.raises(SystemExit, match="not a table of earlier predictions"):
        predict(betas, "-o", str(tmp_path / "calls.tsv"))


def test_wrong_paths_are_named(predict, betas, tmp_path):
    with pytest.raises(SystemExit, match="is not a model's folder"):
        predict(betas, folder=tmp_path)
    with pytest.raises(SystemExit, match="cannot be written"):
        predict(betas, "-o", str(tmp_path / "absent" / "calls.tsv"))
    with pytest.raises(SystemExit, match="not a table of earlier predictions"):
        predict(betas, "-o", str(tmp_path / "new.txt"))


def test_other_layouts_and_formats_give_the_same_calls(model, predict, betas, tmp_path):
    expected = predict(betas)
    assert_frame_equal(predict(betas.T), expected)
    assert_frame_equal(predict(betas.T.assign(age=50).reset_index(names="sample")), expected)
    first = betas.loc[cpgs_of(model)]  # so that a row taken for a header would be missed
    assert len(first) == len(betas)
    alone = predict(first[["s2"]], header=False, sep="\t")
    assert_frame_equal(alone, expected.loc[["s2"]].rename({"s2": "new"}))
    with pytest.raises(SystemExit, match="has no header: line 1"):
        predict(first, header=False)

    betas.to_parquet(tmp_path / "new.parquet")
    for sample, values in betas.items():
        (folder := tmp_path / "gdc" / f"id-{sample}").mkdir(parents=True)
        name = f"{sample}.methylation_array.sesame.level3betas.txt"
        values.to_csv(folder / name, sep="\t", header=False)
    for source in ("new.parquet", "gdc"):
        found = read_cpgs(tmp_path / source, load_model(model), "betas").iloc[:, : len(first)]
        assert_frame_equal(found.loc[betas.columns], first.T.astype("float32"), check_names=False)


@either
def test_samples_of_no_known_kind_have_no_match(predict, betas):
    rng = np.random.default_rng(0)
    odd = betas.assign(zeros=0.0, halves=0.5, noise=rng.random(80), upside_down=1 - betas["s2"])
    calls = predict(odd)
    assert calls["withheld"].fillna("").tolist() == [""] * 6 + ["no match"] * 4
    beyond = calls["background_distance"].astype(float) > calls["background_limit"].astype(float)
    assert beyond.tolist() == [False] * 6 + [True] * 4


@either
def test_each_call_names_the_cpgs_that_weighed_most(predict, betas):
    for sample, named in predict(betas)["top_cpgs"].items():
        values = dict(pair.split("=") for pair in named.split())
        assert all(
            float(x) == pytest.approx(betas.loc[cpg, sample], abs=0.0051)
            for cpg, x in values.items()
        )
        assert int(next(iter(values))[2:]) < 9  # a planted marker


@panel
def test_an_assay_of_the_panel_alone_is_called_and_said_to_be_less_checked(
    model, predict, betas, caplog
):
    caplog.set_level("INFO")
    calls = predict(betas.loc[cpgs_of(model)].assign(ones=1.0))
    assert calls["call"].iloc[:6].tolist() == list(TRUTH)
    assert calls.loc["ones", "withheld"] == "no match"
    assert calls["background_distance"].isna().all()
    assert "Calls checked on the model's own CpGs only: 6." in caplog.text


@either
def test_the_folder_names_no_sample_and_holds_no_sample_whole(model):
    text = (model / "model.json").read_text()
    assert "s0001" not in text
    facts = json.loads(text)["background"]
    samples = planted(LABELS)[[int(cpg[2:]) for cpg in facts["cpgs"]]].T
    assert np.isclose(samples[:, None], facts["medians"], atol=1e-6).mean(axis=2).max() < 0.5
