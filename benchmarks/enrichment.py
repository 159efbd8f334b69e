"""CPU time of the gene-set test on a whole array, with simulated hit lists of six methods.

Usage: python -m benchmarks.enrichment ANNOTATION GMT
"""

import argparse
import time
from pathlib import Path

import numpy as np

from methvar.analyses.enrichment.gene_sets import GeneSets, gene_set_table
from methvar.analyses.enrichment.hits import Hits
from methvar.analyses.enrichment.probe_genes import probe_genes
from methvar.analyses.enrichment.settings import EnrichmentOptions
from methvar.io.annotation.probes import open_probes, read_probes

HITS = (300, 1000, 3000, 10_000, 30_000, 100_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotation", type=Path)
    parser.add_argument("gmt", type=Path)
    arguments = parser.parse_args()
    probes = read_probes(open_probes(arguments.annotation))[0].reset_index()
    rng, tested = np.random.default_rng(1), np.ones(len(probes), dtype=bool)
    hits = {
        str(n): Hits(tested, rng.choice(len(probes), n, False), rng.integers(0, 4, n), tested)
        for n in HITS
    }
    start = time.process_time()
    sets = GeneSets([arguments.gmt], probe_genes(probes), probes)
    table = gene_set_table(
        hits, sets, EnrichmentOptions(comparison="any", min_genes=1, max_genes=10_000)
    )
    print(
        f"{len(probes):,} probes, {len(sets.names):,} sets, "
        f"{table.groupby(['method', 'class', 'scope']).ngroups} lists: "
        f"{time.process_time() - start:.1f} CPU s"
    )


if __name__ == "__main__":
    main()
