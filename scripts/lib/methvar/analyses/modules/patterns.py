"""Whether each module's genes deviate in the same cases, more or less than other genes do."""

import numpy as np
import pandas as pd

from methvar.analyses.modules.promoters import promoter_pieces
from methvar.engine.design import Design
from methvar.engine.stages import Stage
from methvar.stats.arrays import Array
from methvar.stats.coordination import (
    Coordination,
    coordination,
    kinds_of_genes,
    published_coordination,
)
from methvar.stats.deviation import deviations
from methvar.stats.multiple import benjamini_hochberg

HIT_P, RUNS, PUBLISHED_RUNS = 0.05, 2000, 1000


def _hits(values: Array, design: Design, as_normal: bool) -> Array:
    """Cases x genes. The paper treats z as normal."""
    control = design.codes == 0
    found = deviations(values.T, control, design.matrix[:, :-1], HIT_P, as_normal)
    return found.hits[~control].astype(np.float16)


def pattern_table(
    probes: pd.DataFrame, t: pd.Series, modules: list[Array], stage: Stage, seed: int
) -> pd.DataFrame:
    """A row per module. Each is given as places in `t`, whose genes also supply the random ones."""

    def read(genes: pd.Index, as_normal: bool) -> Array:
        pieces = promoter_pieces(probes, genes, stage)
        return np.hstack([_hits(values, stage.design, as_normal) for values in pieces])

    rows = []
    if modules:
        hits = read(t.index, as_normal=False)
        kinds = kinds_of_genes(hits, t.to_numpy())
        for members in modules:
            rng = np.random.default_rng([seed, 2])
            published = published_coordination(read(t.index[members], True), PUBLISHED_RUNS, rng)
            rows.append([*coordination(hits, kinds, members, RUNS, rng), *published[-2:]])
    as_published = [f"{name}_published" for name in Coordination._fields[-2:]]
    table = pd.DataFrame(
        rows, columns=["deviating_genes", *Coordination._fields[1:], *as_published]
    )
    tail = np.minimum(table["p_coordinated"], table["p_exclusive"])
    return table.assign(q_pattern=benjamini_hochberg(2 * tail))
