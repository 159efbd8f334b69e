"""Chromosomes X and Y, whose means and variances follow the groups' mix of sexes."""

import numpy as np

from methvar.cohort.sex import predict_sex
from methvar.engine.design import Design
from methvar.io.sex import as_sex
from methvar.io.store import Dataset
from methvar.stats.arrays import Array


def sex_confounded(store: Dataset, design: Design) -> Array:
    """The probes that cannot be tested, since the mix is uneven and the model ignores it."""
    none = np.zeros(store.n_probes, dtype=bool)
    if design.models_sex or "chrom" not in store.annotation:
        return none
    sexes = design.samples["sex"]
    if sexes.isna().mean() > 0.5 and "x_probes" in store.measurements:
        sexes = as_sex(predict_sex(store.measurements)["predicted_sex"][design.samples.index])
    if not design.is_uneven_in(sexes):
        return none
    return store.annotation["chrom"].isin(["chrX", "chrY"]).to_numpy()
