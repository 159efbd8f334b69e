"""Killed runs, full disks and simultaneous runs must all end in an undisturbed run's tables.

`python -m tests.on_request.faults [kills] [disks] [rivals]`. `disks` mounts a tmpfs: it needs root.
"""

import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.same_tables import TABLES, differences, digests
from tests.workflow.runs import STUDY, await_file, finish, send, start, succeed

KILLS = 20
SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGKILL, signal.SIGINT)


def require_whole(results, expected):
    differing = differences(digests(results, (*TABLES, ".png")), expected)
    assert not differing, differing
    assert (results / "report.html").read_text(encoding="utf-8").rstrip().endswith("</html>")
    assert not list(results.rglob(".partial-*"))


def kills(scratch, expected, seconds):
    """Every third run is a forced rerun, which has finished results to lose."""
    folder = scratch / "killed"
    results = folder / "results"
    for number, sent in zip(range(1, KILLS + 1), cycle(SIGNALS)):
        forced = number % 3 == 0
        while True:
            if not forced:
                shutil.rmtree(folder, ignore_errors=True)
            process = start(folder, *["--forceall"] * forced)
            delay, started = random.uniform(0, seconds), time.monotonic()
            try:
                process.communicate(timeout=delay)
            except subprocess.TimeoutExpired:
                break
            seconds = time.monotonic() - started  # it ended first, so draw again
        send(process, sent)
        finish(process)
        left = digests(results)
        assert left.items() <= expected.items(), "a table is there, but not whole"
        if forced:
            kept = left | digests(results / ".methvar" / "previous")
            assert kept == digests(scratch / "undisturbed" / "results"), "a result is lost"
        succeed(folder)
        require_whole(results, expected)
        print(f"{number}: {sent.name} at {delay:.1f} s left {len(left)} tables; rerun identical")


@contextmanager
def small_disk(folder, size):
    folder.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", folder], check=True)


def disks(scratch, expected, seconds):
    """Something else fills the disk: before the run, while a job writes, and between two jobs."""
    folder = scratch / "disk"
    results = folder / "results"
    moments = {
        "before the run": folder,
        "during a job": results / ".methvar" / "unfinished" / "compare first.json",
        "as a job ends": results / "qc" / "one" / "facts.json",
        "as a job starts": results / "comparisons" / "first" / "figures",
    }
    for moment, sign in moments.items():
        with small_disk(folder, 2**25):
            process = start(folder)
            await_file(process, sign)
            with suppress(OSError):
                (folder / "filler").write_bytes(bytes(2**25))
            status, output = finish(process)
            assert status != 0, output
            assert output.count("is full") == 1, output
            assert "Traceback" not in output, output
            (folder / "filler").unlink()
            succeed(folder)
            require_whole(results, expected)
        print(f"Disk filled {moment}: one message; rerun identical")


def rivals(scratch, expected, seconds):
    results = scratch / "shared results"
    study = f"{STUDY}outdir: {results}\n"
    succeed(scratch / "alone", study=study)  # its own reference, since results record their path
    expected = digests(results, (*TABLES, ".png"))
    for place, folders in {"one folder": "aa", "two folders": "bc"}.items():
        shutil.rmtree(results)
        processes = [start(scratch / folder, study=study) for folder in folders]
        (won, first), (lost, second) = sorted(map(finish, processes))
        assert (won, lost) == (0, 1), first + second
        assert "another run" in second, second
        assert "Traceback" not in second, second
        require_whole(results, expected)
        print(f"Two runs at once from {place}: one refused, the other's tables identical")


def main():
    sys.stdout.reconfigure(line_buffering=True)
    trials = {trial.__name__: trial for trial in (rivals, disks, kills)}
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        started = time.monotonic()
        succeed(scratch / "undisturbed")
        seconds = time.monotonic() - started
        expected = digests(scratch / "undisturbed" / "results", (*TABLES, ".png"))
        for name in sys.argv[1:] or trials:
            trials[name](scratch, expected, seconds)


if __name__ == "__main__":
    main()
