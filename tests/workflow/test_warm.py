"""A fork of the warm process must behave as a job that was started afresh."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from methvar.workflow.warm import CAN_FORK, in_fork, run_script
from tests.shared import ROOT
from tests.workflow import runs

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="jobs are forked only on Linux")

RUN = """
import os, signal, sys
from functools import partial
from methvar.workflow.warm import in_fork, run_script
signal.signal(signal.SIGINT, lambda *_: None)  # as Snakemake, it waits for its jobs
print(in_fork("job.py", "job", partial(run_script, "job.py"), os.environ)[0])
"""
WAITS = """
import os, pathlib, time
pathlib.Path("ids.partial").write_text(f"{os.getpid()} {os.getppid()}")
os.rename("ids.partial", "ids")
time.sleep(60)
"""


def status_of(script, source, **variables):
    script.write_text(source)
    return in_fork(script, "job", partial(run_script, str(script)), os.environ | variables)[0]


def start(folder, source):
    (folder / "job.py").write_text(source)
    return runs.launch(folder, [sys.executable, "-c", RUN])


def job_and_parent(process, folder):
    while not (folder / "ids").exists():
        assert process.poll() is None
        time.sleep(0.005)
    return list(map(int, (folder / "ids").read_text().split()))


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("", 0),
        ("import sys; sys.exit(3)", 3),
        ("import no_such_module", 1),
        ("import os; os.kill(os.getpid(), 9)", -9),
    ],
)
def test_the_exit_status_is_the_jobs(tmp_path, source, status):
    assert status_of(tmp_path / "job.py", source) == status


def test_a_job_has_its_own_folder_variables_and_state(tmp_path, monkeypatch):
    source = (
        "import json, os, pathlib, tempfile\n"
        "pathlib.Path('seen').write_text(f'{tempfile.gettempdir()} {hasattr(json, \"mark\")}')\n"
        "json.mark = 1\n"
    )
    for folder in (tmp_path / "first", tmp_path / "second"):
        folder.mkdir()
        monkeypatch.chdir(folder)
        assert status_of(tmp_path / "job.py", source, TMPDIR=str(folder)) == 0
        assert Path("seen").read_text() == f"{folder} False"


def test_a_module_is_not_imported_for_each_job(tmp_path, monkeypatch):
    for name in ("early", "late"):
        (tmp_path / f"{name}.py").write_text(f"open({str(tmp_path / name)!r}, 'a').write('x')")
    (tmp_path / "job.py").write_text("import early\nif True:\n    import late\n")
    search = os.pathsep.join(map(str, [ROOT / "scripts" / "lib", tmp_path]))
    program = RUN + 3 * RUN.splitlines(keepends=True)[-1]
    environment = os.environ | {"PYTHONPATH": search}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
    assert [(tmp_path / name).read_text() for name in ("early", "late")] == ["x", "xx"]


def test_a_jobs_memory_counts_towards_the_runs(tmp_path):
    with start(tmp_path, "held = b'x' * 2**30") as process:
        assert os.wait4(process.pid, 0)[2].ru_maxrss > 2**20


def test_ctrl_c_ends_the_job_without_a_traceback(tmp_path):
    process = start(tmp_path, WAITS)
    job_and_parent(process, tmp_path)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[0] == "130\n"


def test_nothing_outlives_a_run_that_is_killed(tmp_path):
    process = start(tmp_path, WAITS)
    job, _ = job_and_parent(process, tmp_path)
    process.kill()
    process.communicate(timeout=30)  # until the last of them has closed its output
    assert not Path(f"/proc/{job}").exists()


def test_a_killed_warm_process_fails_its_job_and_is_replaced(tmp_path):
    assert status_of(tmp_path / "job.py", "import os; os.kill(os.getppid(), 9)") == -9
    assert status_of(tmp_path / "job.py", "") == 0


def children(parent):
    threads = Path(f"/proc/{parent}/task").iterdir()
    return [int(x) for thread in threads for x in (thread / "children").read_text().split()]


def warm_process(run):
    """Waits for it."""
    while True:
        assert run.poll() is None
        with suppress(OSError):
            for child in children(run.pid):
                if b"Server" in Path(f"/proc/{child}/cmdline").read_bytes():
                    return child
        time.sleep(0.005)


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["job", "warm process", "warm process in the checks"])
def test_a_kill_ends_the_run_with_its_cause_and_remedy(tmp_path, victim):
    process = runs.start(tmp_path, table := "results/comparisons/first/probes.tsv.gz")
    warm = warm_process(process)
    if "checks" not in victim:
        runs.await_file(process, tmp_path / "results/.methvar/unfinished/compare first.json")
    os.kill(children(warm)[0] if victim == "job" else warm, signal.SIGKILL)
    status, output = runs.finish(process)
    who = "checks were" if "checks" in victim else "job of results/logs/compare/first.log was"
    assert status == 1
    assert output.count("methvar: ") == 1, output
    assert f"{who} killed, probably for lack of memory. Run again with fewer --cores" in output
    assert "Traceback" not in output
    assert "compare first: done" in runs.succeed(tmp_path, table)


@pytest.mark.slow
def test_ctrl_c_ends_the_checks_without_a_traceback(tmp_path):
    process = runs.start(tmp_path)
    warm_process(process)
    runs.send(process, signal.SIGINT)
    status, output = runs.finish(process)
    assert status == 130, output
    assert "Traceback" not in output


@pytest.mark.slow
def test_a_mistake_that_a_job_finds_shows_no_line_of_code(tmp_path):
    rows = [f"cg{probe}\t0.1\t0.2\t0.3\n" for probe in range(50_000)]
    (tmp_path / "betas.tsv").write_text("".join(["probe\ta\tb\tc\n", *rows, "last\t1\t70\t1\n"]))
    (tmp_path / "samples.csv").write_text("sample,kind\na,x\nb,x\nc,y\n")
    study = "cohorts: {one: {betas: betas.tsv, samples: samples.csv}}"
    status, output = runs.finish(runs.start(tmp_path, study=study))
    assert status == 1
    assert "non-zero exit status 1" in output
    assert "methvar: " in output
    assert '  File "' not in output
