"""What a model says of a level that it never saw."""

from collections.abc import Iterator

import pandas as pd

from methvar.analyses.classifiers.calls import explained_calls
from methvar.analyses.classifiers.columns import NO_MATCH, TABLES
from methvar.analyses.classifiers.nested import Nested
from methvar.analyses.classifiers.settings import CheckedClassifier
from methvar.engine.design import Design
from methvar.errors import InputError


def left_out_calls(nested: Nested, threads: int) -> Iterator[pd.DataFrame]:
    """Each level's calls by a model that is chosen, fitted and calibrated on the others.

    Of two levels, one alone would be left, from which no classifier can be trained.
    """
    search, design, kind = nested.search, nested.design, nested.search.settings.model
    for code, label in enumerate(design.labels if len(design.labels) > 2 else []):
        kept = design.codes != code
        samples = design.samples.assign(code=design.codes - (design.codes > code))[kept]
        rest = Design(samples, [other for other in design.labels if other != label])
        try:
            without = Nested.run(search, rest, nested.folds[kept], nested.seed, threads, [kind], 1)
        except InputError:  # the other levels have no usable CpG, which the report says
            continue
        model, rows = without.calibrated(kind)
        calls = explained_calls(model, search.store.values_at(rows, design.columns[~kept]).T)
        yield calls.assign(sample=design.samples.index[~kept], truth=label)


def left_out_table(calls: pd.DataFrame, settings: CheckedClassifier) -> pd.DataFrame:
    rows = []
    for level, own in calls.groupby("truth", sort=False):
        unmatched = own["withheld"] == NO_MATCH
        stopped = (unmatched & (own["probability"] >= settings.min_probability)).sum()
        called, nearest = own["call"].count(), own["best"].value_counts().index
        rows.append(
            (level, len(own), next(iter(nearest), None), unmatched.sum(), called, called + stopped)
        )
    return TABLES.frame("left_out.tsv", rows)
