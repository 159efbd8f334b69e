"""How many hits lie in each set of probes, against all tested probes and against matched ones."""

import numpy as np
import pandas as pd
from scipy import sparse

from methvar.analyses.enrichment.columns import TABLES
from methvar.analyses.enrichment.hits import Hits
from methvar.analyses.enrichment.probe_sets import ProbeSets
from methvar.stats.arrays import Array, mean_of_own_group, quietly, ranks_of
from methvar.stats.multiple import benjamini_hochberg
from methvar.stats.proportions import wilson_interval
from methvar.stats.site_overlap import clustering, design_effect, fisher_tails, matched_tails

_STRATA = 20


@quietly
def fold_columns(inside: Array, trials: Array, expected: Array, effect: Array) -> dict[str, Array]:
    """Observed over expected, with the Wilson interval of the observed share."""
    low, high = wilson_interval(inside / trials, trials / effect)
    scale = trials / expected
    return {"fold": inside / expected, "low": low * scale, "high": high * scale}


class _Genome:
    """The probes that any method tested, in genome order, in strata of the reference's mean."""

    def __init__(self, order: Array, level: Array, tested: Array) -> None:
        self._rows = order[tested[order]]
        ranks = ranks_of(np.where(tested, np.nan_to_num(level), np.nan))
        self.strata = np.nan_to_num((ranks - 1) * _STRATA // tested.sum()).astype(np.intp)
        self._strata_in_order = self.strata[self._rows]
        places = np.arange(len(level) + 1)
        self._by_stratum = sparse.csr_array((np.ones(len(level)), self.strata, places))

    def spectra(self, flags: Array) -> Array:
        """The clustering of the flags along the genome, and of their residuals within strata."""
        values = flags[self._rows].astype(np.float64)
        left = values - mean_of_own_group(values, self._strata_in_order)
        return np.array([clustering(values), clustering(left)])

    def counts(self, members: sparse.csr_array, flags: Array) -> tuple[Array, Array]:
        """The flagged probes in each stratum: of each set, and of all."""
        flagged = self._by_stratum.multiply(flags[:, None]).tocsr()
        return (members @ flagged).toarray(), flagged.sum(axis=0)


@quietly
def _method_tables(own: Hits, sets: ProbeSets, genome: _Genome, spectra: Array) -> pd.DataFrame:
    sizes, totals = genome.counts(sets.members, own.tested)
    size, total, tables = sizes.sum(axis=1), int(totals.sum()), []
    for name, rows in own.lists.items():
        if not (hits := len(rows)):
            continue
        flags = own.flags(rows)
        inside = (sets.members @ flags).astype(np.float64)
        effect, left = map(design_effect, spectra, genome.spectra(flags))
        by_stratum = np.bincount(genome.strata[rows], minlength=len(totals))
        matched, tails = matched_tails(inside, sizes, by_stratum, totals, left)
        expected, neither = hits * size / total, total - hits - size + inside
        columns = {"class": name, "probes": size, "hits": hits, "inside": inside}
        columns |= {"expected": expected, **fold_columns(inside, np.array(hits), expected, effect)}
        columns |= {
            "odds_ratio": inside * neither / ((hits - inside) * (size - inside)),
            "design_effect": effect,
            "p": np.nan_to_num(fisher_tails(inside, size, hits, total, effect).two_sided, nan=1),
            "expected_matched": matched,
            "p_matched": np.nan_to_num(tails.two_sided, nan=1),
            "p_published": fisher_tails(inside, size, hits, total, 1).two_sided,
        }
        tables.append(sets.names.assign(**columns)[size > 0])
    return pd.concat(tables, ignore_index=True)


def overlap_table(
    hits: dict[str, Hits], sets: ProbeSets, order: Array, level: Array, tested: Array
) -> pd.DataFrame:
    """q-values run over all of a method's lists and sets."""
    hits = {method: own for method, own in hits.items() if len(own.rows)}
    if sets.names.empty or not hits:
        return TABLES.frame("probe_sets.tsv")
    genome, tables = _Genome(order, level, tested), []
    spectra = np.stack([genome.spectra(sets.flags(at)) for at in sets.names.index], axis=1)
    for method, own in hits.items():
        table = _method_tables(own, sets, genome, spectra)
        adjusted = {f"q{kind}": benjamini_hochberg(table[f"p{kind}"]) for kind in ("", "_matched")}
        tables.append(table.assign(method=method, **adjusted))
    return pd.concat(tables)[TABLES.names("probe_sets.tsv")].astype({"probes": int, "inside": int})
