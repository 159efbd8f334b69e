"""R's inputs and results, and the way through the engine in float64."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from methvar.engine.from_sheet import build_design
from methvar.engine.methods.registry import chosen_methods
from methvar.engine.observe import observe
from methvar.io.sheet import Sheet
from methvar.io.store import InMemory
from methvar.stats import beta_to_m
from tests.builders import settings
from tests.shared import ROOT, SHARED


def agree(ours, theirs, rtol=1e-8, atol=1e-10):
    assert np.isfinite(np.asarray(theirs, dtype=float)).any()
    assert_allclose(ours, theirs, rtol=rtol, atol=atol)


def agree_p(ours, theirs, rtol=1e-8):
    agree(ours, theirs, rtol, atol=0)


@cache
def _read(folder, name):
    (path,) = folder.glob(f"{name}.tsv*")
    return pd.read_csv(path, sep="\t", index_col=0)


@dataclass(frozen=True)
class RValues:
    """A folder of betas, samples and R's tables. Methods that take a table use its probes."""

    folder: Path
    most_untestable: int = 0  # probes that are constant or absent in a group

    def table(self, name):
        return _read(self.folder, name)

    def clean(self, name):
        """The table's rows for the probes that are complete and vary in every group."""
        table = self.table(name)
        return table[self.table("probes")["clean"][table.index] == 1]

    @property
    def samples(self):
        return self.table("samples")

    @property
    def case(self):
        return self.samples["group"] == "case"

    @property
    def histotype_means(self):
        return pd.get_dummies(self.samples["histotype"])

    def betas(self, table):
        return self.table("betas").loc[table.index, self.samples.index]

    def values(self, table, scale="m"):
        return beta_to_m(self.betas(table)) if scale == "m" else self.betas(table).to_numpy()

    def design(self, *covariates, samples=None):
        samples = self.samples if samples is None else samples
        dummies = [pd.get_dummies(samples[[name]], drop_first=True) for name in covariates]
        return np.column_stack([np.ones(len(samples)), *dummies, samples["group"] == "case"])

    def varying(self, table, column="group", paired=False):
        """Rows where every group holds two different values; elsewhere methvar gives NA."""
        samples = self.samples.dropna(subset="pair") if paired else self.samples
        groups = self.betas(table)[samples.index].T.groupby(samples[column])
        rows = (groups.max() > groups.min()).all().to_numpy()
        assert (~rows).sum() <= self.most_untestable
        return rows


COMMITTED = RValues(ROOT / "tests" / "r_values", most_untestable=14)
ORIGINALS = RValues(SHARED / "reference", most_untestable=19)
LIVER = RValues(SHARED / "reference" / "liver")


def through_engine(betas, samples, method, **given):
    """One method's result for probes x samples, which no store has rounded to float32."""
    chosen = settings(methods=[method], **given)
    design = build_design(chosen, Sheet(samples.astype("str"), "sheet"))
    matrix, methods = InMemory(np.array(betas)), chosen_methods(chosen, design)
    return observe(matrix, design, methods, lambda _: {}, 1).test_results[method]
