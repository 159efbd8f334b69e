"""Times a simulated 450K-sized study from gzipped matrix to report, with each job's peak memory.

Usage: python benchmarks/genome_scale.py FOLDER [--probes N] [--cores N] [--progression]
"""

import argparse
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

from methvar.analyses.simulated_cohort import SimulatedCohort
from methvar.io.tables import write_chunks, write_table

SIDES = {"cohort": "big", "group": "tissue", "reference": "normal"}


def write_study(folder: Path, probes: int, progression: bool) -> None:
    cohort = SimulatedCohort(probes, controls=50, patients=42, seed=1)
    sheet = cohort.sheet if progression else cohort.sheet.query("tissue != 'tumour'")
    matrix = folder / f"betas_{probes}x{len(sheet)}.tsv.gz"
    if not matrix.exists():
        write_chunks((chunk[["probe", *sheet.index]] for chunk in cohort.beta_chunks()), matrix)
    write_table(sheet.reset_index(), folder / "samples.tsv")
    study: dict[str, dict[str, object]] = {
        "cohorts": {"big": {"betas": matrix.name, "samples": "samples.tsv", "patient": "patient"}},
        "comparisons": {"field": SIDES | {"case": "adjacent"}},
    }
    if progression:
        study["comparisons"]["cancer"] = SIDES | {"case": "tumour"}
        study["progression"] = {"field": {"discovery": "field", "later": ["cancer"]}}
    (folder / "study.yaml").write_text(yaml.safe_dump(study))


def peak_megabytes(process: psutil.Process) -> float:
    """The kernel's own high-water mark (Linux), which sampling alone could miss."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def run_command(cores: str) -> list[str]:
    methvar = shutil.which("methvar", path=Path(sys.executable).parent) or "methvar"
    return [methvar, "run", "--configfile", "study.yaml", "--cores", cores]


def measure(command: list[str], folder: Path) -> None:
    start, peaks, ends = time.monotonic(), defaultdict(float), {}
    with (folder / "run.log").open("w") as log:
        run = psutil.Popen(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
        while run.poll() is None:
            for process in [run, *run.children(recursive=True)]:
                with suppress(psutil.Error, OSError, IndexError):
                    script = re.search(r"\.(\w+)\.py$", process.cmdline()[-1])
                    job = script[1] if script else "snakemake"
                    peaks[job] = max(peaks[job], peak_megabytes(process))
                    ends[job] = time.monotonic() - start
            time.sleep(0.1)
    if run.returncode:
        sys.exit(f"The run failed: see {folder / 'run.log'}")
    for job, peak in peaks.items():
        print(f"{job:22} {peak:6.0f} MB   ended at {ends[job]:5.0f} s")
    print(f"wall time {time.monotonic() - start:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--probes", type=int, default=485_512)
    parser.add_argument("--cores", default="2")
    parser.add_argument("--progression", action="store_true", help="add 42 tumours and a PPV")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    write_study(arguments.folder, arguments.probes, arguments.progression)
    measure([*run_command(arguments.cores), "--forceall"], arguments.folder)


if __name__ == "__main__":
    main()
