"""What happens to a matrix between its file and its store."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from methvar.analyses.comparisons.tables import hit_chunks
from methvar.cohort import imputation, origin
from methvar.engine.confounding import confounded_batches
from methvar.engine.from_sheet import build_design
from methvar.errors import InputError
from methvar.stats import impute_knn, m_to_beta
from tests.builders import compare, groups, make_store, null_betas, settings
from tests.cohort.studies import frame, matrix_cohort, prepare, real
from tests.geo_mirror import Mirror, write_series
from tests.shared import COHORTS, SHARED, needs_shared


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_epicv2_replicates_become_one_cpg(tmp_path):
    probes = ["cg00002033_TC11", "cg00000001_BC21", "cg00002033_TC12", "rs123_BC11"]
    betas = pd.DataFrame({"a": [0.2, 0, 0.4, 0.5], "b": [np.nan, 1, 0.7, 0.5]}, probes)
    done = prepare(tmp_path, matrix_cohort(tmp_path, betas))
    assert list(done.betas.index) == ["cg00002033", "cg00000001"]
    assert_allclose(done.betas, [[0.3, 0.7], [0, 1]], rtol=1e-6)
    assert (done.store.facts["replicates_merged"], done.store.facts["clipped_values"]) == (1, 2)


def test_signals_become_betas_and_undetected_values_missing(tmp_path):
    columns = [
        f"{s} {x}"
        for s in "AB"
        for x in ("Unmethylated signal", "Methylated signal", "Detection Pval")
    ]
    rows = pd.DataFrame(
        [[100, 800, 0, 850, 50, 0]] * 40, [f"cg{at}" for at in range(40)], columns, float
    )
    rows.iloc[0, 2] = 0.03
    rows.to_csv(tmp_path / "signals.csv")
    (tmp_path / "sheet.csv").write_text("id,g\nA,a\nB,b\n")
    cohort = {"signals": str(tmp_path / "signals.csv"), "samples": str(tmp_path / "sheet.csv")}
    done = prepare(tmp_path, cohort)
    assert_allclose(done.betas[:2], [[np.nan, 0.05], [0.8, 0.05]], rtol=1e-6)
    assert "no normalisation" in done.problems
    assert (
        prepare(tmp_path, cohort | {"filters": {"detection_p": 0.05}}).betas.notna().all(axis=None)
    )


def test_the_annotation_of_signals_is_read_once(tmp_path, monkeypatch):
    columns = [f"{s} {x} signal" for s in "AB" for x in ("Unmethylated", "Methylated")]
    probes = pd.Index([f"cg{at:08}" for at in range(40)], name="probe")
    pd.DataFrame([[100, 800, 850, 50]] * 40, probes, columns).to_csv(tmp_path / "signals.csv")
    pd.DataFrame({"chrom": "chr1", "pos": range(1, 41)}, probes).to_csv(tmp_path / "probes.csv")
    (tmp_path / "sheet.csv").write_text("id,g\nA,a\nB,b\n")
    cohort = {"signals": str(tmp_path / "signals.csv"), "samples": str(tmp_path / "sheet.csv")}
    load = Mock(wraps=origin.load_annotation)
    monkeypatch.setattr(origin, "load_annotation", load)
    done = prepare(tmp_path, cohort | {"annotation": {"probes": str(tmp_path / "probes.csv")}})
    assert done.store.facts["annotation"]["coverage"] == 1
    load.assert_called_once()


@pytest.mark.slow
def test_annotation_reaches_the_hits_and_too_little_is_refused(tmp_path, rng):
    betas = frame(null_betas(rng, 200, 24))
    betas.iloc[[0, 199], 12:] = rng.uniform(0, 1, (2, 12))
    table = pd.DataFrame({"chrom": "chr1", "pos": range(1000, 1200), "gene": "TP73"}, betas.index)
    table[:190].to_csv(tmp_path / "probes.csv", index_label="probe")
    (tmp_path / "cross.txt").write_text("cg00000000\n")
    annotation = {
        "probes": str(tmp_path / "probes.csv"),
        "cross_reactive": str(tmp_path / "cross.txt"),
    }
    cohort = matrix_cohort(tmp_path, betas, group=groups(12, 12)) | {"annotation": annotation}
    store = prepare(tmp_path, cohort).store
    hits = pd.concat(hit_chunks(compare(store, settings(methods=["bartlett"], permutations=20), 1)))
    assert list(hits.loc[0, ["gene", "pos", "flags"]]) == ["TP73", 1000, "cross_reactive"]
    assert hits.loc[199, ["gene", "pos", "flags"]].isna().all()
    assert store.facts["annotation"]["coverage"] == 0.95
    table[:100].to_csv(tmp_path / "probes.csv", index_label="probe")
    with pytest.raises(InputError, match="50"):
        prepare(tmp_path, cohort)


def test_imputation_is_on_request_and_blocks_come_close_to_exact(tmp_path, rng, monkeypatch):
    truth = frame(
        m_to_beta(
            rng.normal(0, 2, (600, 1)) + rng.normal(0, 0.3, (600, 2)) @ rng.normal(size=(2, 20))
        )
    )
    betas = truth.mask(rng.random(truth.shape) < 0.03)
    betas.iloc[0, :11] = np.nan
    cohort = matrix_cohort(tmp_path, betas)
    assert prepare(tmp_path, cohort).betas.isna().equals(betas.isna())
    exact = prepare(tmp_path, cohort | {"impute": True})
    assert dict(exact.removed) == {"cg00000000": "failed or missing in over 50% of samples"}
    assert_allclose(exact.betas, impute_knn(betas[1:]), atol=1e-6)
    monkeypatch.setattr(imputation, "_EXACT_PROBES", 200)
    monkeypatch.setattr(imputation, "_BLOCK_PROBES", 200)
    blocked = prepare(tmp_path, cohort | {"impute": True})
    assert not blocked.store.facts["imputed_exactly"]
    errors = [(done.betas - truth).abs().sum(axis=None) for done in (exact, blocked)]
    assert errors[1] < 1.2 * errors[0]


@pytest.mark.slow
def test_a_reference_built_from_purified_samples_explains_away_fat(tmp_path, rng):
    profiles = rng.beta(0.3, 0.3, (500, 2))
    fat = np.r_[rng.uniform(0.1, 0.5, 15), rng.uniform(0.4, 0.8, 15)]

    def measured(shares):
        return frame(
            np.clip(profiles @ [1 - shares, shares] + rng.normal(0, 0.01, (500, len(shares))), 0, 1)
        )

    pure = matrix_cohort(
        tmp_path, measured(np.array([0, 0, 1, 1])), "pure", cell=["Epi"] * 2 + ["Fat"] * 2
    )
    (tmp_path / "sites.txt").write_text("".join(f"cg{at:08}\n" for at in range(250)))
    types = {"cohort": "pure", "group": "cell", "sites": str(tmp_path / "sites.txt")}
    cohort = matrix_cohort(tmp_path, measured(fat), group=groups(15, 15)) | {"cell_types": types}
    comparison = {
        "cohort": "c",
        "group": "group",
        "reference": "a",
        "case": "b",
        "permutations": 200,
    }
    comparisons = {"plain": comparison, "adjusted": comparison | {"covariates": ["Fat", "Epi"]}}
    done = prepare(tmp_path, cohort, {"pure": pure}, comparisons=comparisons)
    assert_allclose(done.store.sheet.column("Fat").astype(float), fat, atol=0.01)
    expected = (np.ptp(profiles[:250], axis=1) > 0.7).sum()
    assert done.store.facts["cell_types"]["markers"] == pytest.approx(expected, abs=3)
    plain, adjusted = (
        compare(done.store, x, 1).significant("limma").sum()
        for x in done.study["comparisons"].values()
    )
    assert plain > 100
    assert adjusted == 0
    with pytest.raises(InputError, match=r"tell 'Epi' from 'Fat'.*min_difference"):
        prepare(tmp_path, cohort | {"cell_types": types | {"min_difference": 1}}, {"pure": pure})


@needs_shared
@pytest.mark.slow
def test_laboratory_mixtures_come_out_in_order(tmp_path):
    types = {"reference": str(COHORTS / "titration_27k" / "reference.tsv.gz")}
    sheet = prepare(tmp_path, real("titration_27k", cell_types=types)).store.sheet.table
    estimates = (
        sheet["colon_cancer"].astype(float).groupby(sheet["fraction_colon_cancer"].astype(float))
    )
    assert (estimates.min().to_numpy()[1:] > estimates.max().to_numpy()[:-1]).all()


@needs_shared
@pytest.mark.slow
def test_sex_is_predicted_on_real_arrays(tmp_path):
    annotation = {"probes": str(SHARED / "data" / "annotation" / "hm27_hg19.tsv.gz")}
    samples = prepare(tmp_path, real("kidney_tcga_27k", annotation=annotation)).samples
    assert list(samples["predicted_sex"]) == list(samples["stated_sex"])
    assert set(samples["stated_sex"]) == {"female", "male"}


def test_components_go_with_a_planted_batch_and_not_with_permuted_labels(tmp_path, rng):
    batch = np.arange(40) % 4
    betas = frame(
        m_to_beta(rng.normal(0, 0.3, (300, 40)) + rng.normal(0, 0.3, (300, 1)) * (batch == 2))
    )
    columns = {
        "chip": batch,
        "permuted": rng.permutation(batch),
        "age": rng.normal(50, 9, 40),
        "label": betas.columns,
    }
    table = prepare(tmp_path, matrix_cohort(tmp_path, betas, **columns)).associations
    assert set(table["column"]) == {"chip", "permuted", "age"}
    assert table.query("q < 0.05")[["column", "component"]].to_numpy().tolist() == [["chip", 1]]


def test_confounded_batches_are_told_from_balanced_ones(tmp_path, rng):
    columns = {
        "Sentrix_ID": np.arange(40) // 10,
        "plate": np.repeat([0, 1, 0, 1], [17, 3, 3, 17]),
        "batch": np.arange(40) % 2,
        "stage": groups(20, 20),
    }
    sheet = make_store(tmp_path, null_betas(rng, 2, 40), group=groups(20, 20), **columns).sheet

    def found(given):
        return {
            b["column"]: b["fully"]
            for b in confounded_batches(build_design(given, sheet), sheet, given)
        }

    assert found(settings()) == {"Sentrix_ID": True, "plate": False}
    assert found(settings(covariates=["plate"])) == {"Sentrix_ID": True}
    assert found(settings(batches=["stage"])) == {"stage": True}


STATUS = "status(0=normal 1=cancer)"


def test_a_series_is_renamed_recoded_joined_and_merged(tmp_path, rng):
    betas = frame(null_betas(rng, 30, 4).round(4))
    sheet = pd.DataFrame({STATUS: [0, 1, 0, 1], "ok": ["yes", "no"] * 2}, betas.columns)
    write_series(
        tmp_path / "geo", "GSE1", betas[:20], sheet.assign(platform=["GPL13534", "GPL21145"] * 2)
    )
    (tmp_path / "own.csv").write_text("id,age\ns00,50\nGSM1000002,60\nS03,70\n")
    cohort = {
        "geo": "gse1",
        "geo_platform": "merge",
        "samples": str(tmp_path / "own.csv"),
        "rename": {STATUS: "status"},
        "recode": {"status": {0: "normal", 1: "cancer"}, "ok": {True: "fine", False: "NA"}},
    }
    with Mirror(tmp_path / "geo") as mirror:
        done = prepare(tmp_path, cohort, geo_url=mirror.url)
    assert_allclose(done.betas, betas.iloc[:20, [0, 1, 3]], rtol=1e-6)
    assert done.store.sheet.table[["status", "ok", "age"]].fillna("").to_numpy().tolist() == [
        ["normal", "fine", "50"],
        ["cancer", "", "60"],
        ["cancer", "", "70"],
    ]


def test_merged_platforms_lose_the_flagged_probes_of_both(tmp_path, rng):
    betas = frame(null_betas(rng, 30, 2).round(4))
    sheet = pd.DataFrame({"platform": ["GPL13534", "GPL21145"]}, betas.columns)
    write_series(tmp_path / "site", "GSE1", betas, sheet)
    for name, probe in [("HM450", "cg00000001"), ("EPIC", "cg00000002")]:
        mask = (
            tmp_path / f"site/InfiniumAnnotationData/raw/v8.1/Anno/{name}/{name}.hg38.mask.tsv.gz"
        )
        mask.parent.mkdir(parents=True)
        row = {"Probe_ID": probe, "mask": "M_nonuniq", "maskUniq": "M_nonuniq", "M_general": "TRUE"}
        pd.DataFrame([row]).to_csv(mask, sep="\t", index=False)
    cohort = {"geo": "GSE1", "geo_platform": "merge", "filters": {"cross_reactive": True}}
    with Mirror(tmp_path / "site") as mirror:
        done = prepare(tmp_path, cohort, geo_url=mirror.url, annotation_url=mirror.url)
    assert list(done.removed.index) == ["cg00000001", "cg00000002"]
