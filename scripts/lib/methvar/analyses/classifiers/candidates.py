"""What the panel and the elastic net may choose from, found in their training samples alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from methvar.analyses.classifiers.markers import measured_enough, no_usable_cpg
from methvar.analyses.classifiers.settings import CheckedClassifier
from methvar.analyses.promoters.rule import Caller, Calls
from methvar.engine.design import Design
from methvar.engine.promoters import Promoters
from methvar.io.store import Store
from methvar.progress import in_order
from methvar.stats.arrays import Array, quietly, squares, zero_filled
from methvar.stats.blocks import blocks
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
    levels = np.ascontiguousarray(means.T)
    gaps = (np.abs(np.delete(levels, k, 0) - own) for k, own in enumerate(levels))
    return np.column_stack([np.fmin.reduce(gap) for gap in gaps])


@quietly
def _contrasts(values: Array, labellings: Array) -> list[Array]:
    """For each labelling: each level's least gap in mean rank, and in mean beta; NaN for an
    unusable probe.

    A level against the rest pooled would favour the markers of the most distinct other level.
    """
    ranked, levels = Ranked(values), np.arange(labellings.max() + 1)
    members = (labellings[:, :, None] == levels).astype(float)
    counts, sums = (
        np.split(x.astype(float) @ np.hstack(list(members)), len(members), axis=1)
        for x in (ranked.observed, zero_filled(values))
    )
    found = []
    for codes, own, inside, total in zip(labellings, members, counts, sums, strict=True):
        centred = ranked.among(codes >= 0).centred
        ranks = _least_gap(centred @ own / inside) / inside.sum(axis=1, keepdims=True)
        usable = measured_enough(inside, own.sum(axis=0)) & (squares(centred.T) > 0)
        # Rounded, so that equal gaps in rank tie and the betas decide.
        gaps = [ranks.round(9), _least_gap(total / inside)]
        found.append(np.where(usable[:, None], gaps, np.nan))
    return found


@dataclass(frozen=True)
class Search:
    store: Store
    eligible: Array  # per store row
    promoters: Promoters | None
    settings: CheckedClassifier

    def candidates(
        self, design: Design, trainings: Sequence[Array], threads: int = 1
    ) -> list[Candidates]:
        """A level's specific promoters, or its best single CpGs if it has none.

        Each of `trainings` says which samples of the design it holds. One sort serves them all.
        """
        labellings, most = np.where(trainings, design.codes, -1), self.settings.candidates
        read = partial(self.store.values_at, columns=design.columns)
        best, usable = self._best_cpgs(read, labellings, max(most, _BASELINE_CPGS), threads)
        specific: Iterable[dict[int, list[Candidate]]] = [{}] * len(trainings)
        if self.settings.rule and self.promoters and not self.promoters.table.empty:
            # The rank tests need independent samples; the models may learn from all.
            firsts = labellings.copy()
            for codes, kept in zip(firsts, trainings, strict=True):
                repeats = Design(design.samples[kept], design.labels).repeats
                codes[np.flatnonzero(kept)[repeats]] = -1
            caller = Caller(read, self.promoters, self.settings.rule, threads=threads)
            specific = map(
                partial(_specific, self.promoters, most), caller.calls(list(firsts)), usable
            )
        return [
            Candidates(
                [own.get(code) or self._singles(rows[:most]) for code, rows in enumerate(cpgs)],
                np.unique(np.concatenate([rows[:_BASELINE_CPGS] for rows in cpgs])),
            )
            for cpgs, own in zip(best, specific, strict=True)
        ]

    def _singles(self, rows: Array) -> list[Candidate]:
        return [Candidate(self.store.probes[row], "cpg", (row,)) for row in rows.tolist()]

    def _best_cpgs(
        self, read: Callable[[Array], Array], labellings: Array, most: int, threads: int
    ) -> tuple[list[list[Array]], Array]:
        """For each labelling: each level's best rows, and whether each store row can be used."""
        best = [[np.empty((3, 0))] * (labellings.max() + 1) for _ in labellings]
        usable = np.zeros((len(labellings), self.store.n_probes), bool)
        eligible = np.flatnonzero(self.eligible)
        pieces = [eligible[span] for span in blocks(len(eligible), labellings.shape[1], fewest=512)]
        found = in_order(lambda rows: _contrasts(read(rows), labellings), pieces, threads)
        for rows, contrasts in zip(pieces, found, strict=True):
            for leaders, may_use, (gap, step) in zip(best, usable, contrasts, strict=True):
                may_use[rows] = ~np.isnan(gap).all(axis=1)
                for code, kept in enumerate(leaders):
                    least = -kept[2, -1] if kept.shape[1] == most else 0
                    if len(at := np.flatnonzero(gap[:, code] >= least)):
                        keys = np.hstack([kept, [rows[at], -step[at, code], -gap[at, code]]])
                        leaders[code] = keys[:, np.lexsort(keys)[:most]]
        if not all(kept.size for leaders in best for kept in leaders):
            raise no_usable_cpg(self.store)
        return [[kept[0].astype(np.intp) for kept in leaders] for leaders in best], usable


def _specific(
    promoters: Promoters, most: int, calls: Calls, usable: Array
) -> dict[int, list[Candidate]]:
    """By level, the most significant first, each with its usable passing probes."""
    ends, found = np.cumsum(promoters.sizes), {}
    for code, called in enumerate(calls.call):
        sets: dict[tuple[int, ...], Candidate] = {}  # two genes may have the same probes
        for at in sorted(np.flatnonzero(called), key=calls.p[code].__getitem__):
            own = slice(ends[at] - promoters.sizes[at], ends[at])
            passing = promoters.rows[own][calls.evidence.passing[code, own] != 0]
            if rows := tuple(sorted(passing[usable[passing]].tolist())):
                sets.setdefault(rows, Candidate(promoters.table["gene"].iloc[at], "promoter", rows))
            if len(sets) == most:
                break
        found[code] = list(sets.values())
    return found
