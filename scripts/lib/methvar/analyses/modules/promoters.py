"""One promoter value for each gene and sample, in the searched comparison and in later ones."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy import sparse

from methvar.analyses.enrichment.gene_ids import gene_keys
from methvar.analyses.enrichment.probe_genes import PROMOTER, probe_genes
from methvar.engine.stages import Stage
from methvar.errors import InputError, listing
from methvar.io.store import Store
from methvar.stats.arrays import Array, mean_of_observed, quietly, zero_filled
from methvar.stats.blocks import blocks

UNLABELLED = "unlabelled"


def gene_links(store: Store) -> pd.DataFrame:
    """A row per probe (`row` of the store) and gene, with its promoter `region` or none."""
    annotation = store.annotation
    if "gene" not in annotation or annotation["gene"].isna().all():
        raise InputError(
            f"the annotation of cohort '{store.name}' gives none of its probes a gene. "
            "Set its `platform`, or give an annotation with a `gene` column."
        )
    links = probe_genes(annotation).reset_index(names="row")
    links["key"], labels = gene_keys(links["gene"]), links["region"].dropna()
    if labels.empty:
        return links.assign(region=UNLABELLED)
    if not labels.isin([*PROMOTER, "Body", "3'UTR"]).any():
        raise InputError(
            f"the annotation of cohort '{store.name}' has the regions "
            f"{listing(labels.unique())}, and none marks a promoter. Use {listing(PROMOTER)}."
        )
    return links.assign(region=links["region"].where(links["region"].isin(PROMOTER)))


def promoter_probes(links: pd.DataFrame, stage: Stage) -> pd.DataFrame:
    """The links that make each gene's value. A probe missing in most samples makes none."""
    store, columns = stage.store, stage.design.columns
    parts = (store.read(span)[:, columns] for span in store.matrix.blocks())
    missing = np.concatenate([np.isnan(part).mean(axis=1) for part in parts])
    links = links[links["region"].notna() & (missing[links["row"]] <= 0.5)]
    order = links["region"].map({region: at for at, region in enumerate([*PROMOTER, UNLABELLED])})
    best = links[order == order.groupby(links["key"]).transform("min")]
    best = best.drop_duplicates(["key", "row"])
    return best.assign(probe=store.probes[best["row"]]).drop(columns="row")


@quietly
def promoter_values(probes: pd.DataFrame, genes: pd.Index, stage: Stage) -> Array:
    """`genes` (keys) x the stage's samples: the mean beta of those `probes` that it has.

    Probes are centred first, or a sample that lacks a gene's highest probe would seem to have
    lost methylation. With nothing missing, that changes nothing.
    """
    store = stage.store
    places = np.array([genes.get_indexer(probes["key"]), store.probes.get_indexer(probes["probe"])])
    places = places[:, (places >= 0).all(axis=0)]
    rows, entries = np.unique(places[1], return_inverse=True)
    owners = sparse.csc_array(
        (np.ones(len(entries)), (places[0], entries)), (len(genes), len(rows))
    )
    betas = store.values_at(rows, stage.design.columns).astype(np.float64, order="C")
    level = mean_of_observed(betas, 1)[:, None]
    parts = np.hstack([betas - level, level])  # the last column is for the probes' own means
    means = (owners @ zero_filled(parts)) / (owners @ ~np.isnan(parts))
    return means[:, :-1] + means[:, -1:]


def promoter_pieces(probes: pd.DataFrame, genes: pd.Index, stage: Stage) -> Iterator[Array]:
    """`promoter_values`, a few genes at a time."""
    for span in blocks(len(genes), len(stage.design.columns)):
        yield promoter_values(probes[probes["key"].isin(genes[span])], genes[span], stage)


def _probes_in(stage: Stage, probes: pd.DataFrame, genes: pd.Index) -> pd.DataFrame:
    """The same probes as in the search; on another array, its own for the genes that lack them."""
    same = probes[probes["probe"].isin(stage.store.probes)]
    if len(lacking := genes.difference(same["key"])):
        with suppress(InputError):  # it has no annotation, so those genes stay missing
            links = gene_links(stage.store)
            return pd.concat([same, promoter_probes(links[links["key"].isin(lacking)], stage)])
    return same


def stage_values(probes: pd.DataFrame, genes: pd.Series, stages: dict[str, Stage]) -> pd.DataFrame:
    """A row per gene and sample. `genes` gives symbols by key.

    `change` is from the mean of the comparison's own reference, so that cohorts can stand side by
    side. A group that an earlier comparison already shows is not repeated.
    """
    tables, shown = [], set()
    for name, stage in stages.items():
        design = stage.design
        values = promoter_values(_probes_in(stage, probes, genes.index), genes.index, stage)
        change = values - mean_of_observed(values[:, design.codes == 0], 1)[:, None]
        for code, label in enumerate(design.labels):
            inside = design.codes == code
            group = stage.settings.cohort, frozenset(design.columns[inside])
            if code == 0 and group in shown:
                continue
            shown.add(group)
            columns = {
                "comparison": name,
                "cohort": stage.settings.cohort,
                "group": label,
                "gene": np.repeat(genes.to_numpy(str), inside.sum()),
                "sample": np.tile(design.samples.index[inside].to_numpy(str), len(genes)),
                "beta": values[:, inside].ravel(),
                "change": change[:, inside].ravel(),
            }
            tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
