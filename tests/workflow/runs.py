"""Starting, and killing, runs of a small simulated study."""

import os
import subprocess
import sys
import time
from contextlib import suppress

from tests.shared import ROOT

STUDY = """
cohorts:
  one: {simulated: {probes: 1000, controls: 15, patients: 15}}
comparisons:
  first: {cohort: one, group: tissue, reference: normal, case: tumour, permutations: 50}
"""


def start(folder, *arguments, study=STUDY):
    """`methvar run` in a process group of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "study.yaml"
    if not file.exists() or file.read_text() != study:
        file.write_text(study)
    methvar = [sys.executable, "-c", "from methvar.cli.main import main; main()"]
    return subprocess.Popen(
        [*methvar, "run", "study.yaml", "--cores", "1", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT / "scripts" / "lib")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        process_group=0,
    )


def finish(process):
    output = process.communicate()[0]
    return process.returncode, output


def succeed(folder, *arguments, study=STUDY):
    status, output = finish(start(folder, *arguments, study=study))
    assert status == 0, output
    return output


def send(process, signal):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal)


def await_file(process, file):
    while not file.exists():
        assert process.poll() is None, finish(process)[1]
        time.sleep(0.002)


def contents(folder):
    """Every path in it, with the time at which it last changed in any way."""
    return {path: path.stat().st_ctime_ns for path in (folder, *folder.rglob("*"))}
