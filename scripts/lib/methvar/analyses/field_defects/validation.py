"""Does the burden tell cases from controls among samples that had no part in the discovery?"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from methvar.analyses.field_defects.columns import TABLES
from methvar.analyses.field_defects.hits import burden, hit_counts, hit_share, score
from methvar.analyses.field_defects.settings import FieldDefectsSettings
from methvar.analyses.field_defects.signature import Signature, select
from methvar.engine.sharing import balanced_order, individuals
from methvar.engine.stages import Stage
from methvar.errors import InputError
from methvar.stats.arrays import Array
from methvar.stats.means import rank_sum_p
from methvar.stats.roc import beyond_separation, curve, delong_auc

CROSS_VALIDATION = "cross_validation"
RANDOM_DRAWS, _RANDOM_PROBES = 40, 20_000
_ROC_STEPS = np.linspace(0, 1, 101)
_Z95 = 1.959964


@dataclass(frozen=True)
class HeldOut:
    """One set of new samples: an independent comparison, or a fold."""

    samples: pd.DataFrame  # case, burden, burden_unadjusted
    probes: int
    frequencies: Array  # probes hit more often in the cases, as often, and less often
    random_aucs: Array
    random_higher: float


def _auc(scores: Array, case: Array) -> tuple[float, float]:
    """The AUC and its variance; those of random scores if there is nothing to score."""
    found = delong_auc(scores, case)
    coin = (len(case) + 1) / (12 * case.sum() * (~case).sum())
    return np.nan_to_num(found.value, nan=0.5), np.nan_to_num(found.variance, nan=coin)


def hold_out(
    signature: Signature,
    stage: Stage,
    settings: FieldDefectsSettings,
    rng: np.random.Generator,
    fold: Array | None = None,
) -> HeldOut:
    """Scores all of `stage` against its controls, or a `fold` against the controls outside it."""
    design = stage.design
    new = np.ones(len(design.codes), bool) if fold is None else fold
    signature = signature.where(signature.hypervariable).shared_with(stage.store)
    case, control = design.codes[new] == 1, (design.codes == 0) & (~new | new.all())

    def hits(piece: Signature, covariates: Array | None) -> Array:
        values = piece.values(stage.store, design.columns)
        return score(values, control, settings, covariates).hits[new]

    def steps(found: Array) -> Array:
        return hit_share(found[case], 0) - hit_share(found[~case], 0)

    def scores(covariates: Array | None) -> tuple[Array, Array]:
        """Each sample's burden, and each probe's step."""
        counts, step = np.zeros((2, len(case)), np.int64), []
        for piece in signature.pieces():
            counts += hit_counts(found := hits(piece, covariates), 1)
            step.append(steps(found))
        return burden(counts), np.concatenate(step)

    covariates, size = design.matrix[:, :-1], len(signature.rows)
    own, step = scores(covariates)
    samples = pd.DataFrame({"case": case, "burden": own}, design.samples.index[new])
    samples["burden_unadjusted"] = own if design.is_plain else scores(None)[0]
    counts = np.array([np.count_nonzero(test) for test in (step > 0, step == 0, step < 0)])

    # Each draw takes one of a few scored stand-ins for every probe.
    depth = int(np.clip(_RANDOM_PROBES // max(size, 1), 4, RANDOM_DRAWS))
    stand_ins = [signature.random(rng) for _ in range(depth)]
    if len(stand_ins[0].rows) < size:
        return HeldOut(samples, int(counts.sum()), counts, np.full(RANDOM_DRAWS, np.nan), np.nan)
    choices = np.array([rng.integers(depth, size=size) for _ in range(RANDOM_DRAWS)]).T
    (hit, scored), higher = np.zeros((2, len(case), RANDOM_DRAWS)), np.zeros(RANDOM_DRAWS)
    for (number, probes), span in product(enumerate(stand_ins), signature.spans()):
        found, drawn = hits(probes.where(span), covariates), (choices[span] == number).astype(float)
        hit += (found == 1) @ drawn
        scored += ~np.isnan(found) @ drawn
        higher += (steps(found) > 0) @ drawn
    aucs = [_auc(draw, case)[0] for draw in burden(np.array([hit, scored])).T]
    return HeldOut(samples, int(counts.sum()), counts, np.array(aucs), higher.mean())


def cross_validated(
    discovery: Stage, settings: FieldDefectsSettings, rng: np.random.Generator, threads: int
) -> list[HeldOut]:
    """Discovery is redone without each fold. One that leaves a group short is passed over."""
    design = discovery.design
    (people,) = individuals([design], [""])
    order = balanced_order(design, people, np.unique(people), rng)
    folds, found = min(settings.folds, np.bincount(design.codes).min()), []
    for fold in range(folds):
        new = np.isin(people, order[fold::folds])
        if len(set(design.codes[new])) == 2:
            with suppress(InputError):
                signature = select(discovery.part(~new), threads)
                found.append(hold_out(signature, discovery, settings, rng, new))
    return found


def _roc(samples: pd.DataFrame) -> Array:
    """Sensitivity at _ROC_STEPS, so that folds can be averaged."""
    scored = samples.dropna(subset="burden")
    if scored["case"].nunique() < 2:
        return _ROC_STEPS
    points = curve(scored["burden"].to_numpy(), scored["case"].to_numpy())
    return np.interp(_ROC_STEPS, np.r_[0, points.false_positive_rate], np.r_[0, points.sensitivity])


def _mean_auc(sets: list[HeldOut], score: str) -> Array:
    tables = (held.samples for held in sets)
    return np.mean([_auc(x[score].to_numpy(), x["case"].to_numpy()) for x in tables], axis=0)


def summarise(name: str, sets: list[HeldOut]) -> dict[str, object]:
    """Folds have different probes, so their AUCs are averaged and their burdens never pooled."""
    row: dict[str, object] = {"comparison": name}
    if not sets or (name != CROSS_VALIDATION and not sets[0].probes):
        return row | {"probes": 0}
    samples = pd.concat([held.samples for held in sets])
    # Folds share training samples, which widens the variance (Nadeau and Bengio 2003).
    overlap = 1 + len(sets) / (len(sets) - 1) if len(sets) > 1 else 1
    auc, variance = _mean_auc(sets, "burden")
    reach = _Z95 * np.sqrt(variance / len(sets) * overlap)
    random = np.mean([held.random_aucs for held in sets], axis=0)
    cases = samples["case"].sum()
    low, high = beyond_separation(auc, auc - reach, auc + reach, cases, len(samples) - cases)
    row |= {"auc": auc, "low": low, "high": high}
    row |= {"auc_unadjusted": _mean_auc(sets, "burden_unadjusted")[0]}
    row |= {"auc_random": random.mean(), "auc_random_95": np.quantile(random, 0.95)}
    scored = samples["case"][samples["burden"].notna() | (name == CROSS_VALIDATION)]
    row |= {"controls": (~scored).sum(), "cases": scored.sum()}
    row |= {"unscored": len(samples) - len(scored)}
    row |= {"probes": np.ceil(np.mean([held.probes for held in sets])), "sets": len(sets)}
    row |= {"empty_sets": sum(not held.probes for held in sets)}
    if name != CROSS_VALIDATION:
        row |= dict(zip(("higher", "equal", "lower"), sets[0].frequencies, strict=True))
        row |= {"higher_random": sets[0].random_higher}
        row |= {"wilcoxon_p": rank_sum_p(samples["burden"].to_numpy(), samples["case"].to_numpy())}
    return row


def validation_tables(results: dict[str, list[HeldOut]]) -> dict[str, pd.DataFrame]:
    curves, burdens = [], []
    for name, sets in results.items():
        if any(held.probes for held in sets):
            sensitivity = np.mean([_roc(held.samples) for held in sets], axis=0)
            points = [(0, 0), *zip(_ROC_STEPS, sensitivity, strict=True)]
            curves += [(name, *point) for point in points]
            table = pd.concat([held.samples for held in sets]).reset_index(names="sample")
            burdens.append(table.assign(comparison=name))
    summary = TABLES.frame("validation.tsv", [summarise(*item) for item in results.items()])
    return {
        "validation": summary.astype(dict.fromkeys(summary.columns[1:], float)),
        "roc": TABLES.frame("roc.tsv", curves),
        "held_out": TABLES.stacked("held_out.tsv", burdens),
    }
