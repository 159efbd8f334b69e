"""methvar imported as a module by another workflow, whose own rules must not notice."""

import os
import subprocess
import sys
import textwrap

import pytest

from methvar.io.files import locked
from tests.same_tables import digests
from tests.shared import ROOT
from tests.workflow.runs import STUDY, planned

pytestmark = pytest.mark.slow

SNAKEFILE = """
configfile: "config.yaml"

rule mine:
    input: "results/cohorts/one/samples.tsv", "note.txt"
    output: "results/mine.txt"
    log: "results/logs/mine.log"
    shell: "echo copying > {{log}}; grep fine note.txt > {{output}}"

module methvar:
    snakefile: {snakefile!r}
    config: config["methvar"]

{use}

onstart: print("my own start")
onsuccess: print("my own success")
onerror: print("my own error")
"""
RENAMED = """
use rule * from methvar as methvar_*
use rule store_cohort from methvar as methvar_store_cohort with:
    threads: 1
"""


def snakemake(folder, *arguments, use=RENAMED):
    snakefile = SNAKEFILE.format(snakefile=str(ROOT / "Snakefile"), use=use)
    (folder / "Snakefile").write_text(snakefile)
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("importer")
    (folder / "config.yaml").write_text("my_key: 1\nmethvar:" + textwrap.indent(STUDY, "  "))
    (folder / "note.txt").write_text("fine")
    status, output = snakemake(folder, use="use rule * from methvar")
    assert status == 0, output
    assert "my own start" in output
    assert "my own success" in output
    assert not (folder / "results/report.html").exists()  # the default target is the importer's
    return folder


def test_time_stamps_rerun_only_the_importers_rules(folder):
    for file in ("note.txt", "results/mine.txt", "results/simulated/one/betas.tsv.gz"):
        (folder / file).touch()
    assert "Nothing to be done" in snakemake(folder, "--dry-run")[1]
    os.utime(folder / "results/mine.txt", (1e9, 1e9))
    (folder / "note.txt").write_text("fine still")
    with locked(folder / "results/.methvar/lock"):
        status, output = snakemake(folder)
    assert status == 0, output
    assert planned(output) == {"mine": 1}


def test_a_second_run_is_refused(folder):
    with locked(folder / "results/.methvar/lock"):
        status, output = snakemake(folder, "--forcerun", "methvar_store_cohort")
    assert status == 1
    assert "another run" in output


def test_a_failed_rerun_keeps_the_earlier_results(folder):
    before = digests(folder / "results/cohorts")
    (folder / "note.txt").write_text("spoilt")
    status, output = snakemake(folder, "--forcerun", "methvar_store_cohort")
    (folder / "note.txt").write_text("fine")
    assert status == 1
    assert digests(folder / "results/.methvar/previous/cohorts") == before != {}
    assert "The results from before this run are in" in output
    assert "my own error" in output
    assert "mine.log stopped" not in output
