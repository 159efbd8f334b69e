"""The search for regions on real noise and real differences."""

import numpy as np
import pandas as pd
import pytest

import methvar
from benchmarks.de_novo_accuracy import betas_of, fresh_runs, outcomes, published_runs, rates
from tests.shared import COHORTS, SHARED, needs_shared

pytestmark = [needs_shared, pytest.mark.slow, pytest.mark.filterwarnings("ignore:Only shifts")]


def read(file, **options):
    return pd.read_csv(file, sep="\t", **options)


@pytest.fixture(scope="module")
def annotation():
    table = read(SHARED / "data/annotation/hm450_hg19.tsv.gz", index_col=0)
    return table[["chrom", "pos", "gene"]]


def significant(name, annotation, reference, case, without=(), patient=None):
    betas, sheet = (read(COHORTS / name / x, index_col=0) for x in ("betas.tsv.gz", "samples.tsv"))
    sheet = sheet.drop(list(without))
    cohort = methvar.Cohort(betas[sheet.index], sheet, patient, annotation.loc[betas.index])
    found = methvar.find_regions(cohort, group="group", reference=reference, case=case)
    return found.query("significant"), annotation.loc[betas.index]


def overlapped(intervals, regions):
    start, end = (intervals[[name]].to_numpy() for name in ("start", "end"))
    return ((start <= regions["end"].to_numpy()) & (end >= regions["start"].to_numpy())).any(axis=1)


def test_the_splits_on_which_other_callers_were_measured():
    runs, sums = published_runs(), read(SHARED / "regions/runs.tsv", index_col=0)["beta_sum"]
    for name in sums.index[::13]:
        assert betas_of(runs[name]).sum(axis=None) == pytest.approx(sums[name], abs=0.002)
    table = pd.DataFrame(row for run in runs.values() for row in outcomes(run))
    found = table.groupby("caller").apply(rates)
    assert (found["nulls with a call"] <= 8).all()
    assert (found["true FDR"] <= 7).all()
    assert found.loc["methvar_mean", "shifts found"] >= 80
    assert found.loc["methvar_variability", "outliers found"] >= 55


def test_fresh_splits_get_as_many_regions_of_each_kind():
    runs = list(fresh_runs(1, 1, seed=0))
    assert [len(run.planted) for run in runs[::2]] == [0] * 5
    assert sorted(len(run.planted) for run in runs[1::2]) == [9, 24, 24, 24, 24]
    assert all(not {*run.case} & {*run.reference} for run in runs)


def test_the_regions_of_dmseg_are_found(annotation):
    found, _ = significant("dmseg_chr10", annotation, "control", "case")
    theirs = read(COHORTS / "dmseg_chr10/expected_regions.tsv").query("task == 'DMR'")
    for direction, own in found.query("test == 'mean'").groupby("direction"):
        # Their effect is control minus case.
        expected = (theirs["seg_mean"] < 0) == (direction == "hypermethylated")
        assert list(overlapped(theirs, own)) == list(expected)


def test_most_islands_of_the_x_are_methylated_in_women(annotation):
    mislabelled = ["GSM1236140", "GSM1235845"]
    found, probes = significant("blood_sex_chrx", annotation, "male", "female", mislabelled)
    names = ["chrom", "start", "end"]
    islands = read(SHARED / "data/annotation/cpg_islands_hg19.bed.gz", names=names, usecols=names)
    islands = islands.query("chrom == 'chrX'")
    held = np.diff(np.searchsorted(np.sort(probes["pos"]), islands[["start", "end"]], "right"))
    gains = found.query("direction == 'hypermethylated'")
    assert overlapped(islands[held[:, 0] >= 2], gains).mean() > 0.75


def test_an_autosome_of_the_brain_hardly_differs_by_sex(annotation):
    assert len(significant("brain_chr22", annotation, "male", "female")[0]) <= 1


def test_tumours_vary_more_than_a_few_normals(annotation):
    found, _ = significant("colon_tcga_chr21", annotation, "normal", "tumour", patient="patient")
    variable = found.query("test == 'variability'")
    assert len(variable) >= 20
    assert (variable["direction"] == "hypervariable").mean() > 0.9
