"""Times methvar beside R on the same simulated files, and checks that their numbers agree.

Needs r-bioc-limma, r-bioc-qvalue, r-cran-statmod, r-cran-data.table and r-cran-matrixstats.
Both sides get one core. Each figure is the median of the repeats, which alternate between them.
"""

import argparse
import shutil
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from threadpoolctl import threadpool_limits

from benchmarks.measuring import cost_of, run_command
from methvar.cohort.simulated import SimulatedCohort
from methvar.engine.from_sheet import build_design
from methvar.engine.methods.registry import chosen_methods
from methvar.engine.observe import observe
from methvar.engine.settings import CheckedComparison
from methvar.io.config import parse
from methvar.io.store import InMemory, Store
from methvar.io.tables import read_table, write_chunks, write_table

COMPARISON = {"cohort": "c", "group": "tissue", "reference": "normal", "case": "adjacent"}
TABLE = "results/comparisons/field/probes.tsv.gz"
# methvar's methods, and the steps that give the same in R.
KERNELS = {
    "bartlett ievora": ["bartlett+ievora"],
    "limma": ["m_values", "limma"],
    "diffvar": ["m_values", "limma", "diffvar"],
}


def write_matrices(folder: Path, probes: int) -> None:
    cohort = SimulatedCohort(probes, controls=50, patients=42, seed=1)
    sheet = cohort.sheet.query("tissue != 'tumour'")

    def chunks(missing: float):
        rng = np.random.default_rng(1)
        for chunk in cohort.beta_chunks():
            # As CpGs, since methvar would set SNP probes aside and R would not.
            betas = chunk.set_index(chunk["probe"].str.replace("rs", "cg"))[sheet.index]
            betas = betas.where(betas.notna(), rng.random(betas.shape).round(4))
            yield betas.mask(rng.random(betas.shape) < missing).reset_index()

    write_chunks(chunks(0), folder / "complete.tsv.gz")
    write_chunks(chunks(0.01), folder / "missing.tsv.gz")
    write_table(sheet.reset_index(), folder / "samples.tsv")


def methvar_command(folder: Path, matrix: str, permutations: int) -> list[str]:
    study = {
        "cohorts": {"c": {"betas": f"{matrix}.tsv.gz", "samples": "samples.tsv"}},
        "comparisons": {"field": COMPARISON | {"permutations": permutations}},
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    shutil.rmtree(folder / "results", ignore_errors=True)
    return [*run_command("1"), TABLE]


def check_agreement(folder: Path) -> None:
    theirs = read_table(folder / "r.tsv.gz")
    ours = read_table(folder / TABLE, columns=list(theirs))
    statistics = theirs.filter(like="_stat").columns
    gaps = (ours[statistics] - theirs[statistics]).abs() / theirs[statistics].abs().clip(lower=1)
    q_gap = (ours.filter(like="_q") - theirs.filter(like="_q")).abs().max(axis=None)
    differing = (ours["ievora_selected"] != theirs["ievora_selected"]).sum()
    print(f"largest gaps: statistic {gaps.max(axis=None):.1e}, q {q_gap:.1e}; calls {differing}")
    if not (gaps.max(axis=None) < 1e-3 and q_gap < 1e-3):
        raise SystemExit("methvar and R disagree")


def kernel_seconds(folder: Path) -> dict[str, float]:
    """On values that are already in memory, as R's are."""
    store, seconds = Store(folder / "results" / "cohorts" / "c"), {}
    betas = InMemory(store.read(slice(0, store.n_probes)))
    for names in KERNELS:
        settings = parse(CheckedComparison, COMPARISON | {"methods": names.split()})
        design = build_design(settings, store.sheet)
        start = time.process_time()
        observe(betas, design, chosen_methods(settings, design), lambda _: {}, 1)
        seconds[names] = time.process_time() - start
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--probes", type=int, default=485_512)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    folder, script = arguments.folder, Path(__file__).resolve().with_suffix(".R")
    if not (folder / "samples.tsv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_matrices(folder, arguments.probes)
    threadpool_limits(1)
    files, kernels = defaultdict(list), defaultdict(list)
    for _ in range(arguments.repeats):
        command = ["Rscript", str(script), "complete.tsv.gz", "samples.tsv", "r.tsv.gz"]
        files["R, four tests"].append(cost_of(command, folder))
        lines = (folder / "run.log").read_text().splitlines()
        steps = {step: float(seconds) for step, seconds in map(str.split, lines)}
        for matrix, permutations in [
            ("missing", 0),
            ("missing", 200),
            ("complete", 200),
            ("complete", 0),
        ]:
            cost = cost_of(methvar_command(folder, matrix, permutations), folder)
            files[f"methvar, {matrix}, {permutations} permutations"].append(cost)
        check_agreement(folder)
        for names, seconds in kernel_seconds(folder).items():
            kernels[names].append([seconds, sum(steps[step] for step in KERNELS[names])])
    print("R's steps:", steps)
    medians = {
        name: np.median([[cost.cpu, cost.wall, cost.megabytes] for cost in costs], axis=0)
        for name, costs in files.items()
    }
    table = pd.DataFrame(medians, ["CPU s", "wall s", "MB"]).T
    print(table.join((table / table.iloc[0]).add_suffix(" / R's")).round(2).to_string())
    medians = {names: np.median(times, axis=0) for names, times in kernels.items()}
    print(pd.DataFrame(medians, ["methvar, CPU s", "R, CPU s"]).T.round(2))


if __name__ == "__main__":
    main()
