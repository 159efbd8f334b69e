"""A comparison's search for regions, from its settings to its results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from methvar.analyses.de_novo.scan import Found, Scan
from methvar.analyses.de_novo.searches import SEARCHES
from methvar.analyses.de_novo.settings import CheckedDeNovo
from methvar.engine.clusters import Clusters
from methvar.engine.confounding import sex_confounded
from methvar.engine.design import Design
from methvar.engine.from_sheet import build_design
from methvar.engine.permute import draw_permutations
from methvar.engine.replicates import require_named_patients
from methvar.engine.withholding import any_shift, small_shifts, uneven_depth
from methvar.errors import InputError
from methvar.io.store import Dataset
from methvar.stats.arrays import Array, group_codes, indicators

# As for limma's probes, where a smaller shift cannot be told from skewness.
LEAST_SHIFT = 0.1
_NOT_SIGNIFICANT_LISTED = 100


@dataclass(frozen=True)
class DeNovo:
    scan: Scan
    tested: Array  # for each place among the clusters' probes
    searches: dict[str, Found]
    withheld: dict[str, str]

    def regions(self, test: str) -> pd.DataFrame:
        """The significant regions and the next best, by score: `first`, `last`, `leading`, `score`,
        `q`, `p_family` and `significant`."""
        found, clusters = self.searches[test], self.scan.clusters
        windows, has_null = found.windows, found.permutations > 0
        passes = has_null & (found.null.q(windows["score"].to_numpy()) <= self.scan.settings.fdr)
        rest = windows[~passes].nlargest(_NOT_SIGNIFICANT_LISTED, "score")
        own, among_tested = windows[passes], np.cumsum(self.tested)
        first, last = own["first"].to_numpy(), own["last"].to_numpy()
        # Too few probes may lie between two windows to make one of their own.
        joins = among_tested[first[1:]] - among_tested[last[:-1]] <= self.scan.settings.min_probes
        joins &= clusters.are_near(last[:-1], first[1:]) & (np.diff(own["leading"]) == 0)
        how = {"first": "min", "last": "max", "score": "max", "leading": "first"}
        joined = own.groupby(np.cumsum(np.r_[True, ~joins])[: len(own)]).agg(how)
        table = pd.concat([joined, rest]).sort_values(["score", "first"], ascending=[False, True])
        scores = table["score"].to_numpy()
        q = np.where(has_null, found.null.q(scores), np.nan)
        return table.reset_index(drop=True).assign(
            q=q,
            p_family=np.where(has_null, found.null.family_p(scores), np.nan),
            significant=pd.arrays.BooleanArray(q <= self.scan.settings.fdr, np.isnan(q)),
        )


def _within_strata(design: Design) -> Design:
    """Flipped signs would break up what the strata explain, so it is taken out first."""
    if design.strata_matrix is None or not design.can_permute:
        return design
    strata = indicators(group_codes(design.samples["stratum"].to_numpy(str)))
    return design.adjusted_for("strata", pd.DataFrame(strata, design.samples.index))


def _clusters(store: Dataset, design: Design, settings: CheckedDeNovo) -> Clusters:
    if not {"chrom", "pos"} <= set(store.annotation):
        raise InputError(
            "regions are found from the probes' positions, which the cohort lacks. Give it an "
            "`annotation` with `chrom` and `pos`."
        )
    probes = store.annotation.loc[~sex_confounded(store, design), ["chrom", "pos"]]
    return Clusters(probes, settings.max_gap, settings.min_probes)


def find_de_novo(store: Dataset, settings: CheckedDeNovo, seed: int, threads: int = 1) -> DeNovo:
    design = build_design(settings, store.sheet)
    require_named_patients(store, design, settings)
    clusters = _clusters(store, design, settings)
    reasons = {"mean": any_shift(store, design), "variability": uneven_depth(store, design)}
    withheld, skew = (
        {test: why for test, why in reasons.items() if why},
        small_shifts(store, design),
    )
    permutations = {
        test: draw_permutations(
            store, design, 0 if test in withheld else settings.permutations, seed
        )
        for test in SEARCHES
    }
    adjusted = _within_strata(design)
    scan = Scan(store, adjusted, settings, clusters, permutations, LEAST_SHIFT if skew else 0)
    tested, searches = scan.run(threads)
    if not tested.any():
        raise InputError(
            f"no {settings.min_probes} neighbouring probes that can be tested lie within "
            f"{settings.max_gap:,} bp of each other. Give the whole array in place of selected "
            "probes, raise `max_gap`, or do without `de_novo`."
        )
    return DeNovo(scan, tested, searches, withheld)
