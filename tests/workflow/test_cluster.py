"""What a cluster or a bare host relies on, without either."""

import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

from methvar.cohort.normalise import join_batches, measure_cohort
from methvar.cohort.origin import Origin
from methvar.errors import InputError
from methvar.workflow.launch import checked_study, hand_to_cluster_jobs
from methvar.workflow.study.load import load_study
from tests.same_tables import digests
from tests.shared import ROOT
from tests.simulated_arrays import SimulatedChip
from tests.workflow.runs import succeed

CHIP = SimulatedChip(3000)
SAMPLES = list("abcde")


@pytest.fixture(scope="module")
def cohorts(tmp_path_factory):
    """Sample a fails quality control, and with it the whole first batch of three."""
    folder, rows, signals = tmp_path_factory.mktemp("raw"), [], {}
    for at, sample in enumerate(SAMPLES, 1):
        betas = CHIP.write_array(folder / f"200000000001_R0{at}C01", at, failed=sample == "a")
        rows.append([sample, "200000000001", f"R0{at}C01"])
        signals[f"{sample} Methylated signal"] = (5000 * betas).round()
        signals[f"{sample} Unmethylated signal"] = (5000 * (1 - betas)).round()
        signals[f"{sample} Detection Pval"] = float(sample == "a")
    columns = ["Sample_Name", "Sentrix_ID", "Sentrix_Position"]
    pd.DataFrame(rows, columns=columns).to_csv(folder / "sheet.csv", index=False)
    matrix = tmp_path_factory.mktemp("matrix") / "signals.csv"
    pd.DataFrame(signals).to_csv(matrix)
    annotation = dict(
        zip(("probes", "controls"), map(str, CHIP.write_annotation(folder)), strict=True)
    )
    common = {"samples": str(folder / "sheet.csv"), "annotation": annotation}
    return {
        "idat": common | {"idat": str(folder), "normalise": ["noob", "swan", "bmiq"]},
        "signals": common | {"signals": str(matrix)},
    }


def origin_of(cohort):
    return Origin(load_study({"cohorts": {"c": cohort}}).wiring["c"].measure_settings)


def in_batches(origin, folder, count):
    batches = [folder / f"batch{number}" for number in range(count)]
    for number, batch in enumerate(batches, 1):
        for measured in measure_cohort(origin, batch, 1, number, count):
            measured.save()
    return join_batches(batches, folder / "joined")


@pytest.mark.parametrize("source", ["idat", "signals"])
def test_batches_give_the_files_of_a_single_job(tmp_path, cohorts, source):
    origin = origin_of(cohorts[source])
    (whole,) = measure_cohort(origin, tmp_path / "whole", 1)
    whole.save()
    in_batches(origin, tmp_path, 3)[0].save()
    assert "bmiq" in whole.facts["steps"]
    assert list(whole.samples["removed"].dropna().index) == ["a"]
    assert digests(tmp_path / "joined") == digests(tmp_path / "whole")


def test_batches_that_all_failed_are_refused(tmp_path, cohorts):
    origin = origin_of(cohorts["idat"] | {"exclude": SAMPLES[1:]})
    with pytest.raises(InputError, match="every sample failed"):
        in_batches(origin, tmp_path, 2)


@pytest.mark.slow
def test_the_workflow_scatters_a_cohort_and_tidies_up(tmp_path, cohorts):
    study = json.dumps({"cohorts": {"c": cohorts["idat"]}, "scatter": {"samples_per_job": 3}})
    output = succeed(tmp_path, "results/measured/c", study=study)
    assert len(re.findall(r"normalise_batch .*: done", output)) == 2
    measure_cohort(origin_of(cohorts["idat"]), tmp_path / "whole", 1)[0].save()
    assert digests(tmp_path / "results/measured/c") == digests(tmp_path / "whole")
    assert len(list((tmp_path / "results").rglob("*.npy"))) == 1


def test_a_cluster_job_takes_the_study_as_checked(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    hand_to_cluster_jobs({"seed": 7}, tmp_path / "plan.json")
    unfit = {"cohorts": {"c": {"betas": "absent.tsv"}}}
    assert checked_study(unfit, SimpleNamespace(is_main_process=False)) == {"seed": 7}


def python(program, *options, **variables):
    program = f"import sys; sys.path.insert(0, {str(ROOT / 'scripts' / 'lib')!r})\n{program}"
    command = [sys.executable, *options, "-c", program]
    return subprocess.check_output(command, env=os.environ | variables, text=True)


def test_the_rules_import_only_the_standard_library():
    text = "".join(file.read_text() for file in (ROOT / "rules").glob("*.smk"))
    modules = set(re.findall(r"^\s*(?:from|import) ([\w.]+)", text, re.MULTILINE))
    assert "methvar.workflow.launch" in modules
    assert python(f"import {', '.join(modules)}; print('ok')", "-S", "-E") == "ok\n"


@pytest.mark.slow
def test_libraries_keep_to_the_granted_threads():
    program = """
import numpy, pyarrow, threadpoolctl
from methvar.workflow.jobs import limit_threads
limit_threads(1)
import numba, scipy.linalg, xgboost
pools = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
print(pools, pyarrow.cpu_count(), pyarrow.io_thread_count(), numba.get_num_threads())
"""
    assert python(program, OMP_NUM_THREADS="4", OPENBLAS_NUM_THREADS="4") == "{1} 1 1 1\n"
