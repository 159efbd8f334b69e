"""What the panel and the elastic net may choose from, found in their training samples alone."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from methvar.analyses.classifiers.markers import measured_enough, no_usable_cpg
from methvar.analyses.classifiers.settings import CheckedClassifier
from methvar.analyses.promoters.rule import call_promoters
from methvar.engine.design import Design
from methvar.engine.promoters import Promoters
from methvar.io.store import Store
from methvar.stats.arrays import Array, indicators, quietly, varies, zero_filled
from methvar.stats.blocks import FOR_ARITHMETIC
from methvar.stats.ranks import Ranked

_BASELINE_CPGS = 50


class Candidate(NamedTuple):
    name: str
    kind: str  # promoter or cpg
    rows: tuple[int, ...]


class Candidates(NamedTuple):
    by_level: list[list[Candidate]]
    for_baseline: Array  # store rows


def _least_gap(means: Array) -> Array:
    """Probes x levels: the distance to the nearest other level."""
    gaps = (np.abs(np.delete(means, k, 1) - means[:, [k]]) for k in range(means.shape[1]))
    return np.column_stack([np.fmin.reduce(gap, axis=1) for gap in gaps])


@quietly
def _contrasts(values: Array, codes: Array) -> Array:
    """Each level's least gap in mean rank, and in mean beta; NaN for an unusable probe.

    A level against the rest pooled would favour the markers of the most distinct other level.
    """
    ranked, members = Ranked(values), indicators(codes)
    inside, total = ranked.observed @ members, ranked.observed.sum(axis=1, keepdims=True)
    ranks = _least_gap(ranked.centred @ members / inside) / total
    steps = _least_gap(zero_filled(values) @ members / inside)
    usable = measured_enough(inside, members.sum(axis=0)) & varies(values.T)
    # Rounded, so that equal gaps in rank tie and the betas decide.
    return np.where(usable[:, None], [ranks.round(9), steps], np.nan)


@dataclass(frozen=True)
class Search:
    store: Store
    eligible: Array  # per store row
    promoters: Promoters | None
    settings: CheckedClassifier

    def candidates(self, design: Design) -> Candidates:
        """A level's specific promoters, or its best single CpGs if it has none."""
        columns, codes, most = design.columns, design.codes, self.settings.candidates
        cpgs, usable = self._best_cpgs(columns, codes, max(most, _BASELINE_CPGS))
        singles = [
            [Candidate(self.store.probes[row], "cpg", (row,)) for row in rows[:most].tolist()]
            for rows in cpgs
        ]
        # The rank tests need independent samples; the models may learn from all.
        first = ~design.repeats
        specific = self._specific_promoters(columns[first], codes[first], usable)
        return Candidates(
            [specific.get(code, [])[:most] or others for code, others in enumerate(singles)],
            np.unique(np.concatenate([rows[:_BASELINE_CPGS] for rows in cpgs])),
        )

    def _best_cpgs(self, columns: Array, codes: Array, most: int) -> tuple[list[Array], Array]:
        """Each level's best rows, and whether each store row can be used at all."""
        best = [np.empty((3, 0))] * (codes.max() + 1)
        usable = self.eligible.copy()
        for span in self.store.matrix.blocks(FOR_ARITHMETIC):
            gap, step = _contrasts(self.store.read(span)[:, columns], codes)
            usable[span] &= ~np.isnan(gap).all(axis=1)
            for code, kept in enumerate(best):
                at = np.flatnonzero(usable[span] & ~np.isnan(gap[:, code]))
                keys = np.hstack([kept, [at + span.start, -step[at, code], -gap[at, code]]])
                best[code] = keys[:, np.lexsort(keys)[:most]]
        if not all(kept.size for kept in best):
            raise no_usable_cpg(self.store)
        return [kept[0].astype(np.intp) for kept in best], usable

    def _specific_promoters(
        self, columns: Array, codes: Array, usable: Array
    ) -> dict[int, list[Candidate]]:
        """By level, the most significant first, each with its usable passing probes."""
        promoters, rule, found = self.promoters, self.settings.rule, {}
        if rule is None or promoters is None or promoters.table.empty:
            return {}
        read = partial(self.store.values_at, columns=columns)
        (calls,) = call_promoters(read, promoters, [codes], rule)
        owners, genes = promoters.owners, promoters.table["gene"]
        for code, called in enumerate(calls.call):
            passing = (calls.evidence.passing[code] != 0) & usable[promoters.rows]
            sets: dict[tuple[int, ...], Candidate] = {}  # two genes may have the same probes
            for at in sorted(np.flatnonzero(called), key=calls.p[code].__getitem__):
                if rows := tuple(sorted(promoters.rows[passing & (owners == at)].tolist())):
                    sets.setdefault(rows, Candidate(genes.iloc[at], "promoter", rows))
            found[code] = list(sets.values())
        return found
