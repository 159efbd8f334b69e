"""Starting, and killing, runs of the workflow."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

from tests.shared import ROOT

METHVAR_RUN = [sys.executable, "-c", "from methvar.cli.main import main; main()", "run"]
STUDY = """
cohorts:
  one: {simulated: {probes: 1000, controls: 15, patients: 15}}
comparisons:
  first: {cohort: one, group: tissue, reference: normal, case: tumour, permutations: 50}
"""


def run(folder, *arguments, checkout=None):
    """`methvar run`, or bare Snakemake on a copy of the checkout."""
    command = METHVAR_RUN
    if checkout:
        command = [sys.executable, "-m", "snakemake", "-s", checkout / "Snakefile", "--cores", "2"]
    environment = os.environ | {"PYTHONPATH": str((checkout or ROOT) / "scripts" / "lib")}
    done = subprocess.run(
        [*command, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def planned(output):
    """The number of a dry run's jobs, by rule."""
    counts = re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE)
    return {rule: int(count) for rule, count in counts if rule != "total"}


def start(folder, *arguments, study=STUDY):
    """`methvar run` on one core."""
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "study.yaml"
    if not file.exists() or file.read_text() != study:
        file.write_text(study)
    return launch(folder, [*METHVAR_RUN, "study.yaml", *map(str, arguments), "--cores", "1"])


def launch(folder, command):
    """In a process group of its own."""
    return subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT / "scripts" / "lib")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        process_group=0,
        # A shell's background job ignores Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def finish(process):
    output = process.communicate()[0]
    return process.returncode, output


def succeed(folder, *arguments, study=STUDY):
    status, output = finish(start(folder, *arguments, study=study))
    assert status == 0, output
    return output


def send(process, number):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, number)


def await_file(process, file):
    while not file.exists():
        assert process.poll() is None, finish(process)[1]
        time.sleep(0.002)


def contents(folder):
    """Every path in it, with the time at which it last changed in any way."""
    return {path: path.stat().st_ctime_ns for path in (folder, *folder.rglob("*"))}
