"""Which levels differ at the selected probes; for an interaction, the effect within each level."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.comparisons.columns import TABLES
from methvar.engine.block import Block
from methvar.engine.comparison import Comparison
from methvar.engine.design import Design
from methvar.engine.methods.moderated import ModeratedMethod
from methvar.engine.observe import observe
from methvar.engine.permute import FEWEST_PERMUTATIONS, Tallies, draw_permutations
from methvar.engine.withholding import withheld_methods
from methvar.errors import InputError
from methvar.io.store import SomeProbes
from methvar.stats.arrays import Array
from methvar.stats.blocks import blocks
from methvar.stats.moderated import moderated_f
from methvar.stats.moderation import Prior
from methvar.stats.tails import two_sided_t


def compared_pairs(design: Design) -> list[tuple[int, int]]:
    """The codes of the earlier and the later group."""
    codes = range(len(design.labels))
    if design.kind == "an interaction":
        return list(zip(codes[::2], codes[1::2], strict=True))
    return list(combinations(codes, 2)) if len(codes) > 2 else []


def _followed_up(
    result: Comparison, whole: ModeratedMethod, pair: tuple[int, int], rows: Array, threads: int
) -> tuple[Array, Array] | None:
    """The permutation FDR of two groups alone at these probes, and the sign of what is significant.

    There is none where such a comparison would be refused, or have no chance level.
    """
    try:
        design = result.design.of_two(*pair)
    except InputError:
        return None
    method = type(whole)(whole.options, design)
    if not design.can_permute or withheld_methods(result.store, design, [method]):
        return None
    probes = SomeProbes(result.store, rows)
    found = observe(probes, design, [method], lambda _: {}, threads).test_results
    permutations = draw_permutations(probes, design, FEWEST_PERMUTATIONS, seed=0)
    tallies = Tallies(design, [method], found, permutations, both_scales=False)
    tallies.permute(probes, threads)
    own, fdr = found[method.name], tallies.chances()[method.name].fdr[:]
    return fdr, np.where(own.selected & (fdr <= result.settings.fdr), np.sign(own.stat), 0)


class _Pairs:
    """One method's tests of each pair at its selected probes. Arrays are pairs x probes."""

    def __init__(self, result: Comparison, method: ModeratedMethod, threads: int) -> None:
        self.result, self.method, pairs = result, method, compared_pairs(result.design)
        self.earlier, self.later = np.transpose(pairs)
        self.rows = np.flatnonzero(result.test_results[method.name].selected)
        self.significant = result.significant(method.name, self.rows).to_numpy(bool, na_value=False)
        self.fdr, self.signs = np.full((2, len(pairs), len(self.rows)), np.nan, np.float32)
        rows = self.rows[self.significant]
        for at, pair in enumerate(pairs if len(rows) else []):
            if found := _followed_up(result, method, pair, rows, threads):
                self.fdr[at, self.significant], self.signs[at, self.significant] = found

    def _names(self, probes: int) -> dict[str, Any]:
        labels = np.array(self.result.design.labels)
        group, against = (np.tile(labels[codes], probes) for codes in (self.later, self.earlier))
        return {"method": self.method.name, "group": group, "against": against}

    def _moderated(self, rows: Array) -> dict[str, Any]:
        """As published: contrasts within the model of all groups."""
        design, whole = self.result.design, self.result.test_results[self.method.name].prior
        block = Block(self.result.store.values_at(rows, design.columns), design)
        values, models = self.method.response(block)
        weights = models.typical[self.later] - models.typical[self.earlier]
        weights = np.pad(weights, ((0, 0), (design.matrix.shape[1] - weights.shape[1], 0)))
        weights = weights[:, design.pair_columns] if design.paired else weights
        fit = models.means.fit(values := models.for_means(values))
        fits = [models.means.contrast(values, own, fit) for own in weights]
        assert whole is not None
        prior = Prior(*(part[rows] for part in whole))
        t = np.array([np.sign(own.coef) * np.sqrt(moderated_f(own, prior)) for own in fits])
        return {"coef": [x.coef for x in fits], "stat": t, "p": two_sided_t(t, fit.df + prior.df)}

    def chunks(self) -> Iterator[pd.DataFrame]:
        for span in blocks(len(self.rows), max(len(self.result.design.codes), len(self.later))):
            rows, signs = self.rows[span], self.signs[:, span].T.ravel()
            by_pair = self._moderated(rows) | {"perm_fdr": self.fdr[:, span]}
            table = {key: np.transpose(values).ravel() for key, values in by_pair.items()}
            table["probe"] = np.repeat(self.result.store.probes[rows], len(self.later))
            table["differs"] = pd.arrays.BooleanArray(np.abs(signs) > 0, np.isnan(signs))
            yield TABLES.frame("contrasts.tsv.gz", self._names(len(rows)) | table)

    def counts(self) -> pd.DataFrame:
        """No row if no probe is significant."""
        untested = np.isnan(self.signs).all(axis=1)
        counts = {
            name: pd.arrays.IntegerArray((self.signs == sign).sum(axis=1), untested)
            for name, sign in (("higher", 1), ("lower", -1))
        }
        table = pd.DataFrame(self._names(1) | counts).assign(significant=self.significant.sum())
        return table[table["significant"] > 0]


class Contrasts:
    def __init__(self, result: Comparison, threads: int = 1) -> None:
        self._by_method = [
            _Pairs(result, method, threads)
            for method in result.methods
            if isinstance(method, ModeratedMethod) and compared_pairs(result.design)
        ]

    def chunks(self) -> Iterator[pd.DataFrame]:
        chunks = (chunk for own in self._by_method for chunk in own.chunks())
        yield next(chunks, TABLES.frame("contrasts.tsv.gz"))
        yield from chunks

    def counts(self) -> pd.DataFrame:
        return TABLES.stacked("contrast_counts.tsv", [own.counts() for own in self._by_method])
