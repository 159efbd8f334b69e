"""Running a command, and taking the CPU time, wall time and peak memory of its jobs (Linux)."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    """`jobs` has each script's seconds from first seen to last, and its peak megabytes."""

    cpu: float
    wall: float
    megabytes: float  # of the largest process, mapped pages included
    jobs: dict[str, tuple[float, float]]

    def __str__(self) -> str:
        return f"{self.cpu:6.1f} CPU s {self.wall:6.1f} s {self.megabytes:6.0f} MB"


def run_command(cores: str) -> list[str]:
    methvar = shutil.which("methvar", path=Path(sys.executable).parent) or "methvar"
    return [methvar, "run", "--configfile", "study.yaml", "--cores", cores]


def _peak_megabytes(process: psutil.Process) -> float:
    """The kernel's own high-water mark, which sampling alone could miss."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def cost_of(command: list[str], folder: Path) -> Cost:
    """The command's output goes to run.log in the folder."""
    start, seconds, peaks = time.monotonic(), defaultdict(float), defaultdict(float)
    with (folder / "run.log").open("w") as log:
        run, last = psutil.Popen(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT), start
        while not (ended := os.wait4(run.pid, os.WNOHANG))[0]:
            step, last = time.monotonic() - last, time.monotonic()
            with suppress(psutil.Error, OSError, IndexError):
                for process in run.children(recursive=True):
                    words = process.cmdline()
                    if len(words) == 2 and (script := re.search(r"\.(\w+)\.py$", words[1])):
                        seconds[script[1]] += step
                        peaks[script[1]] = max(peaks[script[1]], _peak_megabytes(process))
            time.sleep(0.25)
    _, status, usage = ended
    if status:
        sys.exit(f"The run failed: see {folder / 'run.log'}")
    jobs = {job: (seconds[job], peaks[job]) for job in peaks}
    return Cost(usage.ru_utime + usage.ru_stime, last - start, usage.ru_maxrss / 1024, jobs)


def measure(command: list[str], folder: Path) -> None:
    cost = cost_of(command, folder)
    for job, (seconds, peak) in cost.jobs.items():
        print(f"{job:22} {seconds:6.0f} s {peak:6.0f} MB")
    print(f"{'in all':22} {cost}")
