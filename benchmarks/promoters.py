"""Times the promoter analysis of a simulated 736,000 x 86 cohort, beside per-probe R.

Usage, from the checkout: python -m benchmarks.promoters FOLDER
R runs on the first 5,000 probes, and its time is scaled to the whole matrix.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from methvar.analyses.promoters.run import find_promoters
from methvar.analyses.promoters.settings import CheckedPromoters
from methvar.io.config import parse
from methvar.io.disk_matrix import DiskMatrix
from methvar.io.sheet import Sheet
from methvar.io.store import Store, describe_store
from methvar.io.tables import write_table
from methvar.stats import m_to_beta

PROBES, GENES, PER_GENE, R_PROBES = 736_000, 19_000, 8, 5000
GROUPS = np.repeat(list("abcd"), [45, 21, 13, 7])


def blocks(rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Runs of eight correlated probes; one run in 100 is shifted in one group."""
    for _ in range(PROBES // 8000):
        shifted = (rng.random((1000, 1)) < 0.01) & (rng.choice(list("abcd"), (1000, 1)) == GROUPS)
        runs = rng.normal(0, 2, (1000, 1)) + rng.normal(0, 0.5, shifted.shape) + 2.5 * shifted
        m = np.repeat(runs, PER_GENE, axis=0) + rng.normal(0, 0.4, (8000, len(GROUPS)))
        yield m_to_beta(m).round(4).clip(0.001, 0.999)


def simulated_store(folder: Path) -> Store:
    DiskMatrix.from_blocks(folder / "betas.npy", blocks(np.random.default_rng(1)), len(GROUPS))
    runs, places = np.divmod(np.arange(PROBES), PER_GENE)
    probes = pd.DataFrame({"probe": [f"cg{at:08}" for at in range(PROBES)], "chrom": "chr1"})
    probes["pos"] = 2500 * (runs + 1) - 100 * places
    sites = pd.DataFrame(
        {"gene": [f"G{at}" for at in range(GENES)], "chrom": "chr1", "strand": "+"}
    )
    sites["pos"] = 2500 * (1 + 4 * np.arange(GENES))
    ids = pd.Index([f"s{at:02}" for at in range(len(GROUPS))], name="sample")
    sheet = Sheet(pd.DataFrame({"group": GROUPS}, ids), "simulated")
    describe_store(folder, probes, sheet, {"provenance": {"source": "simulated"}}, sites)
    return Store(folder)


def r_seconds(store: Store, ours: pd.Series) -> float:
    betas, groups, out = (store.folder / name for name in ("r.tsv", "groups.txt", "r_p.txt"))
    np.savetxt(betas, store.read(slice(0, R_PROBES)), "%.4f", "\t")
    np.savetxt(groups, GROUPS, "%s")
    script = Path(__file__).with_suffix(".R")
    seconds = float(subprocess.check_output(["Rscript", script, betas, groups, out]))
    np.testing.assert_allclose(ours[:R_PROBES], np.loadtxt(out), rtol=1e-8)
    return seconds * PROBES / R_PROBES


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    store = simulated_store(folder)
    settings = parse(CheckedPromoters, {"cohort": "c", "group": "group"})
    start = time.process_time()
    tables, facts = find_promoters({"c": store}, settings, seed=1)
    for name, table in tables.items():
        write_table(table, folder / f"result_{name}.tsv.gz")
    ours = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"methvar: {ours:.1f} CPU s, {peak:.0f} MB; {facts['calls']['call']} promoters called")
    theirs = r_seconds(store, tables["probes"]["p"])
    print(f"R, per probe only: {theirs:.0f} CPU s, {theirs / ours:.0f} times as long")


if __name__ == "__main__":
    main()
