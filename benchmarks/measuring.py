"""Running a command, and taking its CPU time, wall time and peak memory, and its jobs' (Linux)."""

import ctypes
import json
import os
import re
import subprocess
import sys
import time
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Cost:
    cpu: float  # of all processes
    wall: float
    megabytes: float  # of the largest process, mapped pages included
    jobs: dict[str, tuple[float, float]]  # CPU seconds and megabytes, by the name of the log

    def __str__(self) -> str:
        return f"{self.cpu:6.1f} CPU s {self.wall:6.1f} s {self.megabytes:6.0f} MB"


def methvar_command(code: Path = CHECKOUT) -> list[str]:
    scripts = tomllib.loads((code / "pyproject.toml").read_text())["project"]["scripts"]
    module, main = scripts["methvar"].split(":")
    return [sys.executable, "-c", f"from {module} import {main}; {main}()"]


def run_command(cores: int | str, code: Path = CHECKOUT) -> list[str]:
    return [*methvar_command(code), "run", "--configfile", "study.yaml", "--cores", str(cores)]


def _jobs(logs: Path, since: float) -> dict[str, tuple[float, float]]:
    return {
        str(log.relative_to(logs).with_suffix("")): (float(took[1]), float(took[2]))
        for log in sorted(logs.rglob("*.log"))
        if log.stat().st_mtime > since
        and (took := re.search(r"took (\S+) CPU s and (\d+) MB", log.read_text()))
    }


def cost_of(command: list[str], folder: Path, code: Path = CHECKOUT) -> Cost:
    """The command's output goes to run.log in the folder. `code` is the checkout to import."""
    start = time.time()
    env = os.environ | {"PYTHONPATH": str(code / "scripts" / "lib")}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed methvar has its bytecode
    with (folder / "run.log").open("w") as log:
        watch = [sys.executable, "-I", __file__, *command]
        ended = subprocess.run(watch, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=log)
    if ended.returncode:
        sys.exit(f"The run failed: see {folder / 'run.log'}")
    return Cost(*json.loads(ended.stdout), _jobs(folder / "results" / "logs", start))


def measure(command: list[str], folder: Path) -> None:
    cost = cost_of(command, folder)
    for job, (seconds, peak) in cost.jobs.items():
        print(f"{job:32} {seconds:6.1f} CPU s {peak:15.0f} MB")
    print(f"{'in all':32} {cost}")


def _watch(command: list[str]) -> None:
    """In a small process of its own, since a child starts with its parent's peak of memory.

    It adopts the processes that the command leaves behind, so that their time counts too.
    """
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    start = time.monotonic()
    child = os.posix_spawnp(
        command[0], command, os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)]
    )
    _, status, first = os.wait4(child, 0)
    wall, usages = time.monotonic() - start, [first]
    with suppress(ChildProcessError):
        while True:
            usages.append(os.wait4(-1, 0)[2])
    cpu = sum(used.ru_utime + used.ru_stime for used in usages)
    print(json.dumps([cpu, wall, max(used.ru_maxrss for used in usages) / 1024]))
    sys.exit(status != 0)


if __name__ == "__main__":
    _watch(sys.argv[1:])
