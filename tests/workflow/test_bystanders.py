"""An exclusion spares the comparisons that it cannot change, and every result is a fresh run's."""

import json
import signal

import numpy as np
import pandas as pd
import pytest
import yaml

from tests.same_tables import TABLES, digests
from tests.workflow.runs import await_file, finish, send, start, succeed

pytestmark = pytest.mark.slow

COMPARISON = {"cohort": "one", "group": "kind", "reference": "a", "permutations": 20}
COMPARISON |= {"methods": ["bartlett", "limma"]}
REGIONS = {"regions": {"de_novo": True, "promoters": True}}
FIRST_TABLE = "results/comparisons/ab/probes.tsv.gz"


def write_cohort(folder):
    """Kind c comes first in the store, so that to exclude one of it moves the other columns."""
    rng, probes = np.random.default_rng(1), [f"cg{i:08}" for i in range(300)]
    kinds = pd.Series(np.repeat(list("cab"), 10), [f"s{i:02}" for i in range(30)], name="kind")
    betas = pd.DataFrame(rng.beta(8, 20, (300, 30)), probes, kinds.index)
    betas.iloc[:20, 20:] += 0.25
    betas.iloc[40, 0] = betas.iloc[50:60, 15] = np.nan
    folder.mkdir(exist_ok=True)
    betas.to_csv(folder / "betas.tsv", sep="\t", index_label="probe")
    kinds.to_csv(folder / "samples.csv", index_label="sample")
    places = {
        "probe": probes,
        "chrom": "chr1",
        "pos": [i // 5 * 10**5 + i * 50 + 1 for i in range(300)],
    }
    pd.DataFrame(places).to_csv(folder / "probes.tsv", sep="\t", index=False)
    sites = {"gene": [f"G{i}" for i in range(60)], "chrom": "chr1", "pos": places["pos"][4::5]}
    pd.DataFrame(sites).assign(strand="+").to_csv(folder / "tss.tsv", sep="\t", index=False)


def study(exclude=(), more=None, **keys):
    cohort = {"betas": "betas.tsv", "samples": "samples.csv", "exclude": list(exclude), **keys}
    cohort["annotation"] = {"probes": "probes.tsv", "tss": "tss.tsv"}
    comparisons = {
        "ab": COMPARISON | {"case": "b"} | (more or {}),
        "ac": COMPARISON | {"case": "c"},
    }
    return yaml.safe_dump({"cohorts": {"one": cohort}, "comparisons": comparisons})


def kept_jobs(output):
    lines = (line for line in output.splitlines() if line.endswith("are kept"))
    return {line.partition("] ")[2].partition(":")[0] for line in lines}


def rerun_and_fresh(tmp_path, *targets, **keys):
    """The jobs that kept their results, once all are seen to equal those of a first run."""
    edited, fresh = tmp_path / "edited", tmp_path / "fresh"
    for folder in (edited, fresh):
        write_cohort(folder)
    succeed(edited, *targets, study=study(**keys))
    output = succeed(edited, *targets, study=study(["s00"], **keys))
    succeed(fresh, *targets, study=study(["s00"], **keys))
    kinds = (*TABLES, ".json", ".png", ".txt")
    assert digests(edited / "results", kinds) == digests(fresh / "results", kinds)
    return kept_jobs(output)


def test_a_comparison_that_never_held_the_sample_is_kept(tmp_path):
    rules = ("compare", "regions", "de_novo")
    rules += ("comparisons_figures", "regions_figures", "de_novo_figures")
    assert rerun_and_fresh(tmp_path, more=REGIONS) == {f"{rule} ab" for rule in rules}
    facts = json.loads((tmp_path / "edited/results/comparisons/ab/facts.json").read_text())
    assert facts["account"]["left_out"] == {"not compared: 'c'": 9}
    assert "Nothing to be done" in succeed(tmp_path / "edited", study=study(["s00"], REGIONS))


@pytest.mark.parametrize("keys", [{"impute": True}, {"filters": {"probe_failures": 0.0}}])
def test_it_runs_again_if_the_sample_shaped_its_values_or_probes(tmp_path, keys):
    assert not rerun_and_fresh(tmp_path, FIRST_TABLE, **keys)


def test_a_forced_run_and_a_new_label_keep_nothing(tmp_path):
    write_cohort(tmp_path)
    succeed(tmp_path, FIRST_TABLE, study=study())
    assert not kept_jobs(succeed(tmp_path, FIRST_TABLE, "--forceall", study=study(["s00"])))
    sheet = tmp_path / "samples.csv"
    sheet.write_text(sheet.read_text().replace("s01,c", "s01,a"))
    assert not kept_jobs(succeed(tmp_path, FIRST_TABLE, study=study(["s00"])))


def test_a_job_whose_inputs_were_made_again_alike_is_kept(tmp_path):
    write_cohort(tmp_path)
    succeed(tmp_path, FIRST_TABLE, study=study())
    before = digests(tmp_path / "results")
    (tmp_path / (lost := "results/cohorts/one/betas.npy")).unlink()
    assert kept_jobs(succeed(tmp_path, lost, FIRST_TABLE, study=study())) == {"compare ab"}
    assert digests(tmp_path / "results") == before


@pytest.mark.parametrize("stopped", ["store_cohort one", "compare ab"])
def test_a_forced_run_that_was_stopped_is_finished_by_the_next(tmp_path, stopped):
    write_cohort(tmp_path)
    succeed(tmp_path, FIRST_TABLE, study=study())
    process = start(tmp_path, FIRST_TABLE, "--forceall", study=study())
    await_file(process, tmp_path / f"results/.methvar/unfinished/{stopped}.json")
    send(process, signal.SIGKILL)
    finish(process)
    output = succeed(tmp_path, FIRST_TABLE, study=study())
    assert "compare ab: done" in output
    assert not kept_jobs(output)
