"""Wall time of each heavy step on one core and on two, on the matrix that `against_r` wrote."""

import argparse
import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.against_r import COMPARISON
from methvar.analyses.comparisons.tables import probe_chunks
from methvar.cohort.cohort import store_cohort
from methvar.cohort.origin import Origin
from methvar.engine.comparison import Plan
from methvar.io.store import Store
from methvar.io.tables import write_chunks
from methvar.workflow.jobs import limit_threads
from methvar.workflow.launch import KEEP_FREED_MEMORY, keep_freed_memory
from methvar.workflow.study.load import load_study


def steps(folder: Path, threads: int) -> Iterator[str]:
    cohort = {"betas": str(folder / "complete.tsv.gz"), "samples": str(folder / "samples.tsv")}
    study = load_study({"cohorts": {"c": cohort}, "comparisons": {"field": COMPARISON}})
    limit_threads(threads)
    store_cohort(Origin(study.wiring["c"].store_settings), folder / "store", threads=threads)
    yield "matrix to store"
    plan = Plan(Store(folder / "store"), study["comparisons"]["field"])
    observed = plan.observe(threads)
    yield "six tests"
    tallies = plan.tallies(observed, study.study.seed)
    tallies.permute(plan.store, threads)
    yield "permutations"
    write_chunks(probe_chunks(plan.conclude(observed, tallies)), folder / "probes.tsv.gz", threads)
    yield "table"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    if not KEEP_FREED_MEMORY.keys() <= os.environ.keys():  # start again as a job would start
        keep_freed_memory()
        os.execv(sys.executable, sys.orig_argv)
    folder, seconds = parser.parse_args().folder, defaultdict(dict)
    for threads in (2, 1, 2):  # the first round only loads the libraries
        last = time.monotonic()
        for step in steps(folder, threads):
            seconds[threads][step], last = time.monotonic() - last, time.monotonic()
    table = pd.DataFrame(seconds).sort_index(axis=1)
    print(table.assign(gain=table[1] / table[2]).round(2))


if __name__ == "__main__":
    main()
