"""A MethyLight analysis, from its settings to its tables."""

from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.methylight.assay import Dna
from methvar.analyses.methylight.columns import TABLES
from methvar.analyses.methylight.fit import FEWEST_PER_GROUP, fewest_individuals
from methvar.analyses.methylight.load import load
from methvar.analyses.methylight.marker import Marker, Regressions
from methvar.analyses.methylight.methods import UNWEIGHTED, all_methods
from methvar.analyses.methylight.settings import MethylightSettings
from methvar.analyses.methylight.simulated import SIMULATED
from methvar.engine.design import Design
from methvar.stats.multiple import benjamini_hochberg


def _default_permutations(markers: int) -> int:
    """Enough for a lone marker to pass the correction for all the others."""
    return int(np.clip(50 * markers, 2_000, 25_000))


def _marker_table(markers: list[Marker], fdr: float) -> pd.DataFrame:
    table = TABLES.frame("markers.tsv", [marker.summary for marker in markers])
    table["q"] = benjamini_hochberg(table["p"])
    table["shuffled_q"] = benjamini_hochberg(table["shuffled_p"])
    table["significant"] = (table["q"] <= fdr) & table["shuffled_p"].notna()
    table["dna_adjusted"] = table["dna_adjusted"].eq(True)
    return table.sort_values(["p", "p_published"], kind="stable", ignore_index=True)


def _fit_table(markers: list[Marker]) -> pd.DataFrame:
    table = TABLES.frame("fits.tsv", [fit for marker in markers for fit in marker.fits])
    table["q"] = table.groupby("method")["p"].transform(benjamini_hochberg)
    return table


def _sample_table(markers: list[Marker], design: Design, dna: Dna | None) -> pd.DataFrame:
    parts = [marker.samples for marker in markers if marker.samples is not None]
    table = pd.concat(parts) if parts else pd.DataFrame(columns=["marker", "pmr"])
    table["group"] = design.samples["code"].map(dict(enumerate(design.labels)))
    table["dna"] = dna.values if dna else np.nan
    table = table.rename_axis("sample").reset_index()
    first = TABLES.names("pmr.tsv")
    return table[[*first, *table.columns.drop(first)]]


def analyse(
    settings: MethylightSettings, seed: int
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    assay, design = load(settings, seed)
    dna, methods = assay.dna, UNWEIGHTED
    if dna:
        methods = all_methods(settings.thresholds, dna.is_ct, settings.bins, settings.window)
    regressions = Regressions(design, dna.amount if dna else None, methods, settings)
    permutations = settings.permutations or _default_permutations(assay.pmr.shape[1])
    markers = [regressions.of(pmr, permutations, seed) for _, pmr in assay.pmr.items()]
    tables = {
        "markers": _marker_table(markers, settings.fdr),
        "fits": _fit_table(markers),
        "pmr": _sample_table(markers, design, dna),
        "curves": assay.curves,
    }
    facts = {
        "settings": settings,
        "kind": design.kind,
        "simulated": settings.table == SIMULATED,
        "groups": design.sizes,
        "samples": len(design.samples),
        "individuals": design.samples["patient"].nunique(),
        "left_out": design.left_out,
        "account": design.account,
        "notes": assay.notes + design.notes,
        "dna": {"label": dna.label, "is_ct": dna.is_ct} if dna else None,
        "methods": {method.name: {"title": method.title} for method in methods},
        "weights_need": {
            "individuals": fewest_individuals(settings),
            "per_group": FEWEST_PER_GROUP,
        },
        "shuffles": permutations,
    }
    return tables, facts
