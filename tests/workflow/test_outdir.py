"""What `outdir` knows of its files, with jobs that stand in for Snakemake's."""

import hashlib
import json
import logging
import os
import shutil
from contextlib import redirect_stderr
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

from methvar import digests
from methvar.analyses.classifiers.predict import require_replaceable
from methvar.digests import fingerprint
from methvar.errors import InputError
from methvar.io.tables import write_table
from methvar.workflow.reruns.records import Records
from methvar.workflow.reruns.run import Run
from methvar.workflow.reruns.unfinished import writing
from methvar.workflow.study.plan import plan

OUT = Path("results")
REPORT = "<title>methvar report</title><h3>first</h3><p>No <b>probe</b> &amp; no region.</p>"
BED = "regions/first/bed/islands.brown.limma.bed"


@dataclass(eq=False)
class Job:
    rule: str
    writes: dict
    input: list = field(default_factory=list)
    params: dict = field(default_factory=dict)

    def __post_init__(self):
        self.output = [str(OUT / name.replace(BED, str(Path(BED).parent))) for name in self.writes]
        self.log = [str(OUT / "logs" / f"{self.rule}.log")]
        folders = Path(next(iter(self.writes), "")).parts[1:2]
        self.wildcards_dict = dict(zip(["name"], folders, strict=False))

    def work(self):
        records = Records(OUT)
        with writing(OUT, self.rule, self.output):
            for name, text in self.writes.items():
                put(OUT / name, text)
            records.enter(self.output, records.recipe(self))
        put(self.log[0], f"[10:00:00] {self.rule}: done\n")


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).unlink(missing_ok=True)
    Path(path).write_text(text)


def study_of(file="study.yaml", cohort="one", data="a", **keys):
    samples = [f"{data}{at}" for at in range(4)]
    pd.DataFrame(0.5, ["cg1"], samples).to_csv(f"{data}.csv")
    pd.DataFrame({"group": "x"}, samples).to_csv(f"{data}_sheet.csv")
    config = {"cohorts": {cohort: {"betas": f"{data}.csv", "samples": f"{data}_sheet.csv"}}} | keys
    put(file, json.dumps(config))
    return json.loads(plan(config, [file]))


def run(study, jobs):
    """Returns what is printed at the end."""
    held = Run(study)
    held.start(jobs, jobs, logging.Logger("run"))
    for job in jobs:
        job.work()
    with redirect_stderr(StringIO()) as printed:
        held.succeed()
    return printed.getvalue().strip()


def as_first_release(study, **sections):
    shutil.rmtree(OUT / ".methvar/made")
    earlier = {key: study[key] for key in study if key != "identity"}
    put(OUT / ".methvar/plan.json", json.dumps(earlier | sections))


def set_aside():
    return {file.name for file in (OUT / ".methvar/replaced").rglob("*.*")}


@pytest.fixture(autouse=True)
def jobs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(logging, "raiseExceptions", True)
    regions = Job("regions", {"regions/first/hits.tsv": "hits", BED: "track"}, params={"case": "a"})
    pages = {
        "report.html": REPORT,
        "findings.txt": "first: a and b\n  - No probe & no region.\n",
    }
    return [regions, Job("report", pages, regions.output)]


def test_a_fingerprint_follows_content_alone(monkeypatch):
    monkeypatch.setattr(digests, "_SETTLED_NS", -1)
    file = Path("large.bin")
    file.write_bytes(bytes(2**20))
    before = fingerprint([file])
    os.utime(file, (1e9, 1e9))
    assert fingerprint([file]) == before
    changed = file.stat().st_ctime_ns
    while file.stat().st_ctime_ns == changed:  # until the file system's clock has moved
        file.write_bytes(bytes(2**20 - 1) + b"1")
        os.utime(file, (1e9, 1e9))
    assert fingerprint([file]) != before


@pytest.mark.parametrize(("settled_ns", "reads"), [(-1, 1), (10**12, 2)])
def test_a_later_run_reads_a_file_again_only_if_it_was_fresh(monkeypatch, settled_ns, reads):
    read, real = [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda *given: read.append(1) or real(*given))
    monkeypatch.setattr(digests, "_SETTLED_NS", settled_ns)
    put("betas.csv", "values")
    for _ in range(2):
        monkeypatch.setattr(digests, "_known", {})
        with digests.remembered():
            assert digests.digest(Path("betas.csv")) in hashlib.sha256(b"values").hexdigest()
    assert len(read) == reads


def test_a_partial_run_and_a_change_back_leave_nothing_stale(jobs):
    study, (regions, report) = study_of(), jobs
    run(study, jobs)
    assert Run(study).outdated(jobs) == []
    other = Job("regions", regions.writes | {BED: "other"}, params={"case": "b"})
    assert Run(study).outdated([other, report]) == [other]
    assert run(study, [other]) == ""
    assert Run(study).outdated([other, report]) == [report]
    assert regions in Run(study).outdated(jobs)


@pytest.mark.parametrize(
    "name", ["report.html", "findings.txt", "logs/report.log", "logs", "regions", BED]
)
def test_a_users_file_in_the_way_is_refused_by_name(jobs, name):
    put(OUT / name, "mine")
    with pytest.raises(SystemExit, match=f"^methvar: results/{name} is in the way"):
        Run(study_of()).check(jobs)
    assert [file.read_text() for file in OUT.rglob("*") if file.is_file()] == ["mine"]


@pytest.mark.parametrize("has_records", [True, False])
@pytest.mark.parametrize("name", ["report.html", "findings.txt", "regions/first/bed/mine.bed"])
def test_so_is_one_among_earlier_results(jobs, name, has_records):
    run(study_of(), jobs)
    if not has_records:
        shutil.rmtree(OUT / ".methvar")
    put(OUT / name, "mine")
    with pytest.raises(SystemExit, match=f"^methvar: results/{name} "):
        Run(study_of()).check(jobs)


def test_an_edited_result_stops_only_the_jobs_that_need_it(jobs):
    study, hits = study_of(), OUT / "regions/first/hits.tsv"
    run(study, jobs)
    put(hits, "HITS")
    Run(study).check([Job("qc", {"qc/one/facts.json": "{}"})])
    for job, verb in zip(jobs, ("replace", "read"), strict=True):
        with pytest.raises(SystemExit, match=f"{hits} has changed .* would {verb} it"):
            Run(study).check([job])
    hits.rename(hits.with_name("my hits.tsv"))
    run(study, jobs)
    assert hits.with_name("my hits.tsv").read_text() == "HITS"
    assert not set_aside()


def test_results_without_records_are_recomputed_and_kept(jobs):
    study = study_of()
    run(study, jobs)
    as_first_release(study)
    assert Run(study).outdated(jobs) == jobs
    with pytest.raises(SystemExit, match="another study"):
        Run(study_of(cohort="two", data="b")).check(jobs)
    assert ".methvar/replaced" in run(study_of(seed=2), jobs)
    assert set_aside() == {"hits.tsv", Path(BED).name, "report.html", "findings.txt"}


def test_a_copy_without_records_knows_a_classifiers_models_from_a_users_files():
    folder = OUT / "classifiers/first/models"
    names = ("wide/model.json", "panel/trees.json")
    job = Job("classify", {f"classifiers/first/models/{name}": "{}" for name in names})
    job.output = [str(folder)]
    run(study_of(), [job])
    shutil.rmtree(OUT / ".methvar")
    Run(study_of()).check([job])
    put(folder / "wide/calls.tsv", "mine")
    with pytest.raises(SystemExit, match=r"calls\.tsv is in the way"):
        Run(study_of()).check([job])


def test_results_of_the_first_release_need_no_logs_even_over_several_runs(jobs):
    study = study_of()
    run(study, jobs)
    as_first_release(study, comparisons={"first": {}})
    shutil.rmtree(OUT / "logs")
    run(study, [Job("qc", {"qc/one/facts.json": "{}"})])
    run(study, jobs)
    assert {"hits.tsv", "report.html", "findings.txt"} < set_aside()
    put(OUT / "comparisons/second/hits.tsv", "mine")
    with pytest.raises(SystemExit, match=r"second/hits\.tsv is in the way"):
        Run(study).check([Job("compare", {"comparisons/second/hits.tsv": "hits"})])


def test_a_folder_that_lost_a_file_is_made_anew_whatever_viewers_left_in_it(jobs):
    study = study_of()
    run(study, jobs)
    for name in ("._islands.bed", ".~lock.islands.bed#", "desktop.ini"):
        put((OUT / BED).with_name(name), "a viewer's")
    assert Run(study).outdated(jobs) == []
    (OUT / BED).unlink()
    assert Run(study).outdated(jobs) == jobs[:1]
    Run(study).check(jobs)


def test_an_input_may_not_lie_among_the_results_kept_for_a_failure():
    (OUT / ".methvar/previous").mkdir(parents=True)
    with pytest.raises(InputError, match="where methvar replaces files"):
        study_of(data="results/.methvar/previous/a")


def test_a_file_saved_over_a_killed_jobs_output_is_kept(jobs):
    outputs = {"cohorts/one/samples.tsv": "samples", "cohorts/one/betas.npy": "values"}
    study, store = study_of(), Job("store_cohort", outputs)
    with pytest.raises(KeyboardInterrupt), writing(OUT, store.rule, store.output):
        raise KeyboardInterrupt
    for file in store.output:
        put(file, "mine")
    assert ".methvar/replaced" in run(study, [store])
    kept = (OUT / ".methvar/replaced").rglob("*.*")
    assert {file.name: file.read_text() for file in kept} == {"samples.tsv": "mine"}


def test_a_killed_jobs_outputs_stay_until_a_real_run(jobs):
    study, regions = study_of(), jobs[0]
    run(study, jobs)
    with pytest.raises(KeyboardInterrupt), writing(OUT, "regions", regions.output):  # noqa: PT012
        put(OUT / BED, "cut sh")
        raise KeyboardInterrupt
    assert Run(study).outdated(jobs) == [regions]
    Run(study).check(jobs)
    assert (OUT / BED).read_text() == "cut sh"
    run(study, jobs)
    assert Run(study).outdated(jobs) == []


@pytest.mark.parametrize(
    "second",
    [
        {"file": "second.yaml", "data": "b"},
        {"file": "second.yaml", "seed": 2},
        {"cohort": "two", "data": "b"},
    ],
)
def test_a_second_study_is_refused_while_the_first_has_results(jobs, second):
    run(study_of(), jobs)
    with pytest.raises(SystemExit, match="holds the results of another study"):
        Run(study_of(**second)).check(jobs)
    for path in OUT.glob("[!.]*"):
        shutil.move(path, ".")
    Run(study_of(**second)).check(jobs)


def test_a_study_without_cohorts_is_known_by_its_analyses(jobs):
    def simulating(name, runs):
        config = {"simulations": {name: {"study": "variability", "runs": runs}}}
        return json.loads(plan(config, []))

    run(simulating("first", 20), jobs)
    Run(simulating("first", 30)).check(jobs)
    with pytest.raises(SystemExit, match="another study, with the data 'first'"):
        Run(simulating("second", 20)).check(jobs)


def test_edits_renames_and_copies_are_the_same_study(jobs, monkeypatch, tmp_path_factory):
    run(study_of(), jobs)
    run(study_of(file="twin.yaml"), jobs)
    run(study_of(file="twin.yaml", cohort="renamed"), jobs)
    Path("twin.yaml").unlink()
    run(study_of(file="renamed.yaml", cohort="renamed"), jobs)
    monkeypatch.chdir(shutil.copytree(".", tmp_path_factory.mktemp("copy"), dirs_exist_ok=True))
    run(study_of(file="renamed.yaml", seed=3), jobs)
    assert not set_aside()
    shutil.copytree(OUT, "variant")
    Run(study_of(file="variant.yaml", outdir="variant", seed=4)).check([Job("qc", {})])


@pytest.mark.parametrize("first", [study_of, lambda: json.loads(plan({}, []))])
def test_the_demos_results_and_those_of_other_data_are_set_aside(jobs, first):
    run(first(), jobs)
    run(study_of(data="b"), jobs[:1])
    assert {"hits.tsv", "report.html"} < set_aside()


def test_so_are_those_of_a_config_that_is_gone(jobs):
    run(study_of(), jobs)
    Path("study.yaml").unlink()
    run(study_of(file="second.yaml", seed=2), jobs[:1])
    assert {"hits.tsv", "report.html"} < set_aside()


@pytest.mark.parametrize("name", ["calls.tsv", "calls.tsv.gz"])
def test_predictions_replace_only_predictions(name):
    columns = ["sample", "best", "probability", "call", "withheld", "coverage", "p_a", 'p_"b"']
    require_replaceable(Path(name))
    write_table(pd.DataFrame(columns=columns), name)
    require_replaceable(Path(name))
    for other in (["sample", "group"], [*columns, "my notes"]):
        write_table(pd.DataFrame(columns=other), name)
        with pytest.raises(InputError, match="not a table of earlier predictions"):
            require_replaceable(Path(name))
    put(name, "\x1f")
    for path in (name, "."):
        with pytest.raises(InputError, match="not a table of earlier predictions"):
            require_replaceable(Path(path))
