"""Gene sets among the hits' genes: for all probes, and for promoters and gene bodies apart."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from methvar.analyses.enrichment.columns import TABLES
from methvar.analyses.enrichment.gene_ids import as_annotated, gene_keys, require_same_kind
from methvar.analyses.enrichment.gmt import read_gene_sets
from methvar.analyses.enrichment.hits import Hits
from methvar.analyses.enrichment.overlaps import fold_columns
from methvar.analyses.enrichment.probe_genes import PROMOTER
from methvar.analyses.enrichment.settings import EnrichmentOptions
from methvar.errors import InputError, placed
from methvar.stats.arrays import Array
from methvar.stats.gene_sets import GeneUniverse, locus_shares
from methvar.stats.multiple import benjamini_hochberg

SCOPES = {"all": None, "promoter": PROMOTER, "body": ("Body",)}
_NAMED_BELOW_Q, _MOST_NAMED = 0.05, 200


def _collection_names(files: list[Path]) -> list[str]:
    stems = [file.name.split(".gmt")[0] for file in files]
    return [s if stems.count(s) == 1 else f"{s} ({at})" for at, s in enumerate(stems, 1)]


def _places(pairs: pd.DataFrame, annotation: pd.DataFrame) -> Array:
    """Each gene's middle probe, on one line on which the chromosomes lie far apart."""
    probes = annotation.reindex(columns=["chrom", "pos"])
    places = probes["pos"].to_numpy(float, na_value=np.nan) + 1e10 * probes["chrom"].factorize()[0]
    by_gene = pd.Series(places[pairs["row"]]).groupby(pairs["code"].to_numpy())
    return by_gene.quantile(0.5, "lower").to_numpy()


class GeneSets:
    """`members` is sets x `genes`: the genes of the cohort's probes, in order of id.

    `current` is from `current_symbols`.
    """

    def __init__(
        self,
        files: list[Path],
        pairs: pd.DataFrame,
        annotation: pd.DataFrame,
        current: pd.DataFrame | None = None,
    ) -> None:
        if pairs.empty:
            raise InputError("gene_sets: no probe has a gene. Give them in `annotation: probes`.")
        self.pairs = pairs.reset_index(names="row")
        self.pairs["code"], self.genes = gene_keys(self.pairs["gene"]).factorize(sort=True)
        self.symbols = self.pairs.groupby("code")["gene"].first().to_numpy()
        self.places = _places(self.pairs, annotation)
        tables, self.matches = [], []
        for name, file in zip(_collection_names(files), files, strict=True):
            with placed("gene_sets"):
                table = read_gene_sets(file)
                require_same_kind(table["member"], self.genes, file)
            codes, ids = table["member"].factorize()
            written = gene_keys(ids)
            keys = written if current is None else as_annotated(written, self.genes, current)
            tables.append(table.assign(collection=name, code=self.genes.get_indexer(keys)[codes]))
            self.matches.append(
                {"resource": name, "kind": "gene sets", "file": file.name, "unit": "gene"}
                | {"listed": keys.nunique(), "matching": keys.unique().isin(self.genes).sum()}
                | {"renamed": keys[keys != written].nunique(), "sets": table["set"].nunique()}
            )
        known = pd.concat(tables).query("code >= 0").drop_duplicates(["collection", "set", "code"])
        number = known.groupby(["collection", "set"], sort=False).ngroup()
        self.names = known[~number.duplicated().to_numpy()][["collection", "set", "description"]]
        self.members = sparse.csr_array(
            (np.ones(len(known), np.int64), (number, known["code"])),
            (len(self.names), len(self.genes)),
        )


class _Scope:
    """The tested probes of one part of genes, and the sets with a fitting number of their genes."""

    def __init__(self, sets: GeneSets, pairs: pd.DataFrame, settings: EnrichmentOptions) -> None:
        pairs = pairs.drop_duplicates(["row", "code"])
        self.present, genes = np.unique(pairs["code"], return_inverse=True)
        self.universe = GeneUniverse(pairs["row"].to_numpy(), genes)
        members = sets.members[:, self.present]
        sizes = members.sum(axis=1)
        most = min(settings.max_genes, len(self.present) - 1)
        self.kept = np.flatnonzero((sizes >= settings.min_genes) & (sizes <= most))
        self.members, self.sizes = members[self.kept], sizes[self.kept]
        self.shares = locus_shares(self.members, sets.places[self.present])

    def test(self, is_hit: Array) -> pd.DataFrame:
        tests = self.universe.test(is_hit, self.members, self.shares)
        columns = {"number": self.kept, "genes": self.sizes, "inside": tests.hits}
        columns |= {"credit": tests.credit, "expected": tests.expected, "p": tests.p}
        columns |= fold_columns(tests.hits, self.sizes, tests.expected, self.sizes / tests.loci)
        columns |= {
            "loci": tests.loci,
            "p_gsameth_published": tests.p_gsameth,
            "p_published": tests.p_fisher,
            "q_published": benjamini_hochberg(tests.p_fisher),
        }
        return pd.DataFrame(columns)


def _scopes(sets: GeneSets, tested: Array, settings: EnrichmentOptions) -> dict[str, _Scope]:
    pairs = sets.pairs[tested[sets.pairs["row"]]]
    parts = {k: pairs[pairs["region"].isin(v)] if v else pairs for k, v in SCOPES.items()}
    scopes = {name: _Scope(sets, part, settings) for name, part in parts.items() if len(part)}
    return {name: scope for name, scope in scopes.items() if len(scope.kept)}


def _hit_genes(row: pd.Series, own: Hits, scopes: dict[str, _Scope], sets: GeneSets) -> str:
    scope = scopes[row["scope"]]
    hit = scope.present[scope.universe.credit(own.flags(own.lists[row["class"]])) > 0]
    return ";".join(sets.symbols[np.intersect1d(hit, sets.members[[row["number"]]].indices)])


def gene_set_table(
    hits: dict[str, Hits], sets: GeneSets, settings: EnrichmentOptions
) -> pd.DataFrame:
    """q runs over all of a method's lists, scopes and sets. Sets with no hit are then left out."""
    tables, by_universe, usable = [], {}, np.zeros(len(sets.names), dtype=bool)
    for method, own in hits.items():
        if (key := own.tested.tobytes()) not in by_universe:
            by_universe[key] = _scopes(sets, own.tested, settings)
        scopes = by_universe[key]
        for scope in scopes.values():
            usable[scope.kept] = True
        parts = {
            (name, part): scope.test(own.flags(rows))
            for name, rows in own.lists.items()
            for part, scope in scopes.items()
            if len(rows)
        }
        if not parts:
            continue
        table = pd.concat(parts, names=["class", "scope", None]).reset_index(["class", "scope"])
        table = table.assign(method=method, q=benjamini_hochberg(table["p"])).query("inside > 0")
        table = table.sort_values("p", kind="stable", ignore_index=True)
        best = table[table["q"] < _NAMED_BELOW_Q].head(_MOST_NAMED)
        named = {at: _hit_genes(row, own, scopes, sets) for at, row in best.iterrows()}
        table["hit_genes"] = pd.Series(named, dtype="str")
        tables.append(table.join(sets.names.reset_index(drop=True), on="number"))
    for match in sets.matches:
        match["sets_tested"] = (sets.names["collection"][usable] == match["resource"]).sum()
    whole = pd.concat(tables) if tables else pd.DataFrame()
    return whole.reindex(columns=[*TABLES.names("gene_sets.tsv.gz"), "hit_genes"])
