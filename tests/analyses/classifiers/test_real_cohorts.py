"""The classifier on real tumours, with a smaller search than the default."""

import pandas as pd
import pytest

from methvar.analyses.classifiers.calls import classify
from methvar.analyses.classifiers.model_input import read_cpgs
from methvar.analyses.classifiers.run import train
from tests.analyses.classifiers.builders import QUICK, entry, reported, values
from tests.builders import real_store
from tests.cohort.studies import prepare
from tests.shared import COHORTS, SHARED, needs_shared

pytestmark = [needs_shared, pytest.mark.slow]
BREAST = COHORTS / "breast_tcga_promoters"


@pytest.fixture(scope="module")
def breast(tmp_path_factory):
    files = SHARED / "data" / "annotation"
    annotation = {
        "build": "hg19",
        "probes": str(files / "hm450_hg19.tsv.gz"),
        "tss": str(files / "tss_protein_coding_hg19.tsv.gz"),
    }
    cohort = {"betas": str(BREAST / "betas.tsv.gz"), "samples": str(BREAST / "samples.tsv")}
    made = prepare(
        tmp_path_factory.mktemp("breast"),
        cohort | {"annotation": annotation},
        promoters={"p": {"cohort": "c", "group": "group", "levels": ["Basal", "LumA", "LumB"]}},
        classifiers={"x": QUICK | {"promoters": "p", "predict": "c", "rounds": 30}},
    )
    classifier = train({"c": made.store}, made.study["classifiers"]["x"], 1, 2)
    return classifier, classifier.tables()


def test_basal_tumours_are_found_by_promoters_and_are_er_negative(breast):
    _, tables = breast
    assert values(tables)["Basal", "auc"] > 0.9
    assert set(tables["cpgs"].query("level == 'Basal'")["kind"]) == {"promoter"}
    basal = tables["predictions"].query("role == 'nested_cv' and call == 'Basal'")["sample"]
    receptors = pd.read_csv(BREAST / "samples.tsv", sep="\t", index_col=0)["er"][basal].dropna()
    assert receptors.str.lower().str.startswith("neg").mean() > 0.75


def test_the_model_calls_the_matrix_as_the_workflow_called_the_store(breast):
    classifier, tables = breast
    model = classifier.model()
    calls = classify(model, read_cpgs(BREAST / "betas.tsv.gz", model.cpgs, "betas"))
    expected = tables["predictions"].query("role == 'predict'").set_index("sample")
    assert len(expected) == 120 + 12 + 7
    calls = calls.set_index("sample").loc[expected.index]
    pd.testing.assert_frame_equal(calls, expected[calls.columns], check_exact=True)


def test_medulloblastoma_with_four_wnt_tumours_is_reported(tmp_path):
    settings = entry(steps=1).but(folds=None)
    classifier = train({"train": real_store(tmp_path / "train", "medulloblastoma")}, settings, 1, 2)
    assert classifier.facts()["folds"] == 4
    assert values(classifier.tables())["SHH", "auc"] > 0.9
    assert "few training samples of WNT (4)" in reported(classifier, tmp_path)
