"""How many of an annotation's genes match gene sets and a network, with and without HGNC's table.

python -m benchmarks.gene_symbols ANNOTATION hgnc_complete_set.txt SETS.gmt NETWORK.tsv
"""

import argparse
from pathlib import Path

import pandas as pd

from methvar.analyses.enrichment.gene_ids import as_annotated, current_symbols, gene_keys
from methvar.analyses.enrichment.gmt import read_gene_sets
from methvar.analyses.enrichment.probe_genes import probe_genes
from methvar.analyses.modules.network import read_network
from methvar.io.annotation.probes import open_probes, read_probes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("annotation", "hgnc", "gmt", "network"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    probes = read_probes(open_probes(arguments.annotation))[0].reset_index()
    known = pd.Index(gene_keys(probe_genes(probes)["gene"]).unique())
    current = current_symbols([arguments.hgnc])
    resources = {
        arguments.gmt: pd.Index(gene_keys(read_gene_sets(arguments.gmt)["member"]).unique()),
        arguments.network: read_network(arguments.network).genes,
    }
    for path, keys in resources.items():
        before, after = (own.isin(known) for own in (keys, as_annotated(keys, known, current)))
        print(
            f"{path.name}: of {len(keys):,} genes, {before.sum():,} match by name and "
            f"{after.sum():,} with the table; {(before & ~after).sum()} are lost"
        )


if __name__ == "__main__":
    main()
