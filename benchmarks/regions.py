"""Time and memory of the tests of regions on a simulated 450K store.

python -m benchmarks.regions [SAMPLES] [THREADS]
"""

import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from methvar.analyses.regions.run import compare_regions
from methvar.analyses.regions.settings import CheckedRegions
from methvar.analyses.regions.tables import tabulate
from methvar.io.config import parse
from methvar.io.disk_matrix import DiskMatrix
from methvar.io.sheet import Sheet
from methvar.io.store import Store, describe_store
from methvar.io.tables import write_chunks
from methvar.stats.blocks import spans
from methvar.stats.scales import m_to_beta

PROBES = 485_512
# As on the array, about 150,000 probes lie in 26,000 islands.
ISLANDS, MEAN_ISLAND, SPACING = 26_000, 5.8, 18


def simulated_store(folder: Path, samples: int) -> Store:
    rng = np.random.default_rng(0)
    blocks = (
        m_to_beta(rng.normal(0, 2, (rows, 1)) + rng.normal(0, 0.4, (rows, samples)))
        for rows in (span.stop - span.start for span in spans(PROBES, 5000))
    )
    DiskMatrix.from_blocks(folder / "betas.npy", blocks, samples)
    order = rng.permutation(PROBES)  # an array's ids are not in genome order
    run, place = np.divmod(order, SPACING)
    sizes = np.minimum(rng.geometric(1 / MEAN_ISLAND, run.max() + 1), SPACING - 1)
    island = np.where((run < ISLANDS) & (place < sizes[run]), "island", "open_sea")
    probes = pd.DataFrame(
        {"probe": order, "chrom": "chr1", "pos": 100 * order + 1, "island": island}
    )
    ids = pd.Index([f"s{at:04}" for at in range(samples)], name="sample")
    sheet = Sheet(pd.DataFrame({"group": np.resize(["a", "b"], samples)}, ids), "simulated")
    describe_store(folder, probes, sheet, {"provenance": {"source": "simulated"}})
    return Store(folder)


def main(samples: int = 100, threads: int = 2) -> None:
    comparison = {"cohort": "x", "group": "group", "reference": "a", "case": "b"}
    settings = parse(CheckedRegions, comparison | {"regions": {"islands": True}})
    with TemporaryDirectory() as folder:
        store = simulated_store(Path(folder), samples)
        wall, cpu = time.perf_counter(), time.process_time()
        tables, facts = tabulate(store, settings, compare_regions(store, settings, 1, threads))
        write_chunks(tables["regions"], Path(folder) / "regions.tsv.gz")
    print(tables["matched"].to_string(index=False))
    print(
        f"{samples} samples, {facts['shuffles']} permutations: "
        f"{time.perf_counter() - wall:.0f} s, "
        f"{time.process_time() - cpu:.0f} CPU s, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB at peak, "
        f"{tables['summary']['significant'].sum()} significant"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
