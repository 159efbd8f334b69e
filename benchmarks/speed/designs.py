"""One comparison of 92 samples, from a gzipped matrix to a gzipped table.

R needs r-bioc-limma, r-bioc-qvalue, r-cran-statmod, r-cran-data.table and r-cran-matrixstats.
"""

import hashlib
from argparse import Namespace
from collections import defaultdict
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.measuring import Cost, cost_of
from benchmarks.speed.inputs import matrices_of_92
from benchmarks.speed.timing import CPU, MEMORY, WALL, first_run, medians, show
from methvar.io.tables import read_table

_TWO = {"group": "tissue", "reference": "normal", "case": "adjacent"}
_THREE = {"group": "tissue", "levels": ["normal", "adjacent", "tumour"]}
# Each one's matrix and comparison. There are 200 permutations, unless it says otherwise.
DESIGNS = {
    "unpermuted": ("complete", _TWO | {"permutations": 0}),
    "plain": ("complete", _TWO),
    "missing": ("missing", _TWO),
    "covariates": ("complete", _TWO | {"covariates": ["age", "sex", "chip"]}),
    "paired": ("paired", _TWO | {"reference": "adjacent", "case": "tumour", "paired": True}),
    "exposure": ("complete", {"exposure": "age"}),
    "three_groups": ("stages", _THREE),
    "trend": ("stages", _THREE | {"trend": True}),
    "interaction": ("complete", _TWO | {"interaction": "sex"}),
}
_TABLE = "results/comparisons/{}/probes.tsv.gz"
_R, _PROBES_TO_COMPILE = "R, four tests", 3000


def _study(inputs: Path, designs: list[str]) -> dict:
    cohorts, comparisons = {}, {}
    for design in designs:
        matrix, keys = DESIGNS[design]
        files = {"betas": f"{inputs}/{matrix}.tsv.gz", "samples": f"{inputs}/{matrix}_samples.tsv"}
        cohorts[matrix] = files | ({"patient": "patient"} if "paired" in keys else {})
        comparisons[design] = {"cohort": matrix, "permutations": 200} | keys
    return {"cohorts": cohorts, "comparisons": comparisons}


def _to_tables(inputs: Path, designs: list[str], cores: int = 1) -> Cost:
    tables = map(_TABLE.format, designs)
    return first_run(inputs / "run", _study(inputs, designs), *tables, cores=cores)


def _prepared(given: Namespace, designs: list[str]) -> Path:
    """The inputs. A small run fills numba's cache."""
    if not given.warm:
        _to_tables(matrices_of_92(given.folder, _PROBES_TO_COMPILE), designs)
    return matrices_of_92(given.folder, given.probes)


def _agreement(theirs: pd.DataFrame, table: Path) -> str:
    ours = read_table(table, columns=list(theirs))
    statistics = theirs.filter(like="_stat").columns
    gaps = (ours[statistics] - theirs[statistics]).abs() / theirs[statistics].abs().clip(lower=1)
    q_gap = (ours.filter(like="_q") - theirs.filter(like="_q")).abs().max(axis=None)
    differing = (ours["ievora_selected"] != theirs["ievora_selected"]).sum()
    found = f"statistic {gaps.max(axis=None):.1e}, q {q_gap:.1e}; {differing} calls differ"
    if not (gaps.max(axis=None) < 1e-3 and q_gap < 1e-3):
        raise SystemExit(f"methvar and R disagree: {found}")
    return found


def against_r(given: Namespace) -> None:
    """R always runs the plain comparison of the complete matrix, with no permutations."""
    designs = given.designs or list(DESIGNS)
    inputs, gaps = _prepared(given, designs), {}
    script = str(Path(__file__).with_name("four_tests.R"))
    r = ["Rscript", script, "complete.tsv.gz", "complete_samples.tsv", "r.tsv.gz"]

    def run(design: str) -> Cost:
        cost = _to_tables(inputs, [design])
        if design in ("unpermuted", "plain"):
            table = inputs / "run" / _TABLE.format(design)
            gaps[design] = _agreement(read_table(inputs / "r.tsv.gz"), table)
        return cost

    runs = {_R: partial(cost_of, r, inputs)} | {name: partial(run, name) for name in designs}
    whole, jobs = medians(runs, given.repeats)
    show(jobs)
    print("R's steps, in CPU s:", ", ".join((inputs / "run.log").read_text().splitlines()))
    for design, found in gaps.items():
        print(f"Largest gaps from R, {design}: {found}")
    ratios = whole / whole.loc[_R]
    show(whole.assign(**{"CPU / R's": ratios[CPU], "memory / R's": ratios[MEMORY]}))


def two_cores(given: Namespace) -> None:
    designs = given.designs or ["plain", "covariates"]
    inputs, digests = _prepared(given, designs), defaultdict(set)

    def run(design: str, cores: int) -> Cost:
        cost = _to_tables(inputs, [design], cores)
        tables = sorted((inputs / "run" / _TABLE.format(design)).parent.glob("*.tsv*"))
        digests[design].add(tuple(hashlib.sha256(x.read_bytes()).digest() for x in tables))
        return cost

    for design in designs:
        runs = {f"{design}, --cores {cores}": partial(run, design, cores) for cores in (1, 2)}
        whole, _ = medians(runs, given.repeats)
        show(whole.assign(gain=whole[WALL].iloc[0] / whole[WALL]))
        if len(digests[design]) > 1:
            raise SystemExit(f"The tables of '{design}' differ between runs.")
    print("The tables are identical, byte for byte.")
