"""Repeating timed runs, and printing their medians."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from benchmarks.measuring import CHECKOUT, Cost, cost_of, run_command

Runs = Mapping[str, Callable[[], Cost]]
CPU, WALL, MEMORY = "CPU s", "wall s", "MB"


def rerun(folder: Path, study: Any, *targets: str, cores: int = 1, code: Path = CHECKOUT) -> Cost:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    return cost_of([*run_command(cores, code), *targets], folder, code)


def first_run(folder: Path, study: Any, *targets: str, **options: Any) -> Cost:
    for made in ("results", ".snakemake"):
        shutil.rmtree(folder / made, ignore_errors=True)
    return rerun(folder, study, *targets, **options)


def medians(runs: Runs, repeats: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each run, and a row for each run's job."""
    costs = [(name, run()) for _ in range(repeats) for name, run in runs.items()]
    whole = pd.DataFrame(
        [(name, cost.cpu, cost.wall, cost.megabytes) for name, cost in costs],
        columns=["run", CPU, WALL, MEMORY],
    )
    jobs = pd.DataFrame(
        [(name, job, *used) for name, cost in costs for job, used in cost.jobs.items()],
        columns=["run", "job", CPU, MEMORY],
    )
    return (
        whole.groupby("run", sort=False).median(),
        jobs.groupby(["run", "job"], sort=False).median(),
    )


def show(table: pd.DataFrame) -> None:
    formats = {name: "{:.0f}".format for name in table if name.startswith(MEMORY)}
    text = table.to_string(formatters=formats, float_format="{:.2f}".format, index_names=False)
    print(text, end="\n\n", flush=True)
