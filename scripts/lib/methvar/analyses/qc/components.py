"""The main components of variation, and the sample columns that go with them."""

import warnings

import numpy as np
import pandas as pd
from scipy import special, stats

from methvar.analyses.qc.columns import TABLES
from methvar.errors import InputError
from methvar.io.sheet import Sheet
from methvar.io.store import Store
from methvar.stats.blocks import FOR_TRANSFER, block_rows
from methvar.stats.multiple import benjamini_hochberg
from methvar.stats.quality import Components, leading_components

_COMPONENTS, _MOST_PROBES, _FEWEST_SAMPLES = 8, 50_000, 5


def components(store: Store, seed: int) -> Components:
    """Principal components of evenly spaced probes, which match a whole array's at less cost."""
    step = -(-store.n_probes // _MOST_PROBES)
    spans = store.spans(step * block_rows(store.n_samples, FOR_TRANSFER))
    blocks = (
        store.matrix.take(np.arange(span.start, span.stop, step)).astype(float) for span in spans
    )
    return leading_components(blocks, _COMPONENTS, np.random.default_rng(seed))


def _test(column: pd.Series, scores: pd.DataFrame) -> tuple[str, list[float]] | None:
    """None for a column that is constant, or that names each sample on its own."""
    scores = scores.loc[column.index]
    if scores.empty or len(column) < _FEWEST_SAMPLES or column.nunique() < 2:
        return None
    if column.dtype != float:
        if column.nunique() > 0.75 * len(column):
            return None
        values = scores.to_numpy()
        groups = [values[rows] for rows in column.groupby(column).indices.values()]
        return "Kruskal-Wallis", list(stats.kruskal(*groups, axis=0).pvalue)
    # SciPy gives a perfect correlation p = 0, even among five samples.
    least = 2 / special.factorial(len(column))
    return "Spearman", [max(stats.spearmanr(column, scores[x]).pvalue, least) for x in scores]


def _values(sheet: Sheet, name: str) -> pd.Series:
    """A column of ambiguous type is read as a factor, not refused: the config did not name it."""
    try:
        return sheet.values(name)
    except InputError:
        return sheet.levels(name)


def associations(scores: pd.DataFrame, sheet: Sheet, quality: pd.DataFrame) -> pd.DataFrame:
    columns = {name: _values(sheet, name) for name in sheet.intact}
    columns |= {f"QC: {name}".replace("_", " "): quality[name].astype(float) for name in quality}
    rows = []
    with warnings.catch_warnings(action="ignore"):  # a constant stretch of scores gives NaN
        for name, column in columns.items():
            if tested := _test(column.dropna(), scores):
                rows += [[name, tested[0], at, p, np.nan] for at, p in enumerate(tested[1], 1)]
    table = TABLES.frame("associations.tsv", rows)
    return table.assign(q=benjamini_hochberg(table["p"]))
