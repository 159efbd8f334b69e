"""The modules' genes sample by sample, across stages."""

from contextlib import suppress

import numpy as np
import pandas as pd

from methvar.analyses.modules.promoters import gene_links, promoter_probes, promoter_values
from methvar.engine.stages import Stage
from methvar.errors import InputError
from methvar.stats.arrays import mean_of_observed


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
            group = stage.settings["cohort"], frozenset(design.columns[inside])
            if code == 0 and group in shown:
                continue
            shown.add(group)
            columns = {
                "comparison": name,
                "cohort": stage.settings["cohort"],
                "group": label,
                "gene": np.repeat(genes.to_numpy(str), inside.sum()),
                "sample": np.tile(design.samples.index[inside].to_numpy(str), len(genes)),
                "beta": values[:, inside].ravel(),
                "change": change[:, inside].ravel(),
            }
            tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
