"""One analysis of field defects, from its settings to its tables."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.comparison.design import Settings
from methvar.analyses.comparison.effects import CLASSES
from methvar.analyses.field_defects import later, scores, validation, views
from methvar.analyses.field_defects.scores import Scored
from methvar.analyses.field_defects.signature import (
    Signature,
    class_means,
    class_sums,
    hit_share,
    select,
)
from methvar.analyses.progression.candidates import Stage
from methvar.io.store import Store
from methvar.progress import logger
from methvar.stats.arrays import Array, evenly
from methvar.stats.hit_matrix import heterogeneity, stochasticity

# The Monte-Carlo tests keep to these sizes, which the paper's study fits.
_MOST_PROBES, _MOST_SAMPLES, _FEWEST = 5000, 60, 3


def _probe_table(
    signature: Signature, discovery: Stage, found: Scored, laters: dict[str, Scored]
) -> pd.DataFrame:
    store, at_risk = signature.store, (found.table["role"] == "at_risk").to_numpy()
    table = pd.DataFrame({"probe": store.probes[signature.rows], "class": signature.classes})
    table = table.join(store.annotation.iloc[signature.rows].reset_index(drop=True))
    controls = (pd.DataFrame(scores.control_values(x, discovery)) for x in signature.pieces())
    spread = np.hstack([[values.mean(), values.std()] for values in controls])
    table = table.assign(control_mean=spread[0], control_sd=spread[1])
    sets = {"control": found.hits[~at_risk], "at_risk": found.hits[at_risk]}
    sets |= {f"later_{name}": scored.hits for name, scored in laters.items()}
    return table.assign(**{f"frequency_{x}": hit_share(h, 0) for x, h in sets.items()})


def _monte_carlo(
    sets: dict[str, Array], runs: int, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    tests, frequencies = [], []
    for name, hits in sets.items():
        hits = hits[:, ~np.isnan(hits).all(axis=0)]
        hits = hits[evenly(len(hits), _MOST_SAMPLES)][:, evenly(hits.shape[1], _MOST_PROBES)]
        hits = hits.astype(float)
        if min(hits.shape) >= _FEWEST:
            most, typical = stochasticity(hits, runs, rng)
            found = zip(
                ("stochasticity", "overlap", "manhattan"),
                (most, *heterogeneity(hits, runs, rng)),
                strict=True,
            )
            tests += [[name, test, *hits.shape, *result] for test, result in found]
            counts = np.bincount(np.nansum(hits, axis=0).astype(int), minlength=len(typical))
            frequencies += [[name, at, n, typical[at]] for at, n in enumerate(counts)]
    columns = ["group", "test", "samples", "probes", "observed", "null_mean", "p"]
    return {
        "monte_carlo": pd.DataFrame(tests, columns=columns),
        "frequencies": pd.DataFrame(frequencies, columns=["group", "hits", "probes", "by_chance"]),
    }


def _hit_sets(
    signature: Signature, found: Scored, laters: dict[str, Scored], pairs: pd.DataFrame
) -> dict[str, Array]:
    """At-risk samples, and each later group: its matched tumours, if there are enough."""
    sets = [found.hits[found.table["role"] == "at_risk"]]
    for scored in laters.values():
        matched = np.flatnonzero(scored.table["sample"].isin(pairs["sample_later"]))
        sets.append(scored.hits[matched] if len(matched) >= _FEWEST else scored.hits)
    names = ["at_risk", *(f"later_{name}" for name in laters)]
    return {x: s[:, signature.hypervariable] for x, s in zip(names, sets, strict=True)}


def _score_table(
    everyone: list[Scored], signature: Signature, pairs: pd.DataFrame, paired_in: Stage
) -> pd.DataFrame:
    """The later sample of a pair also gets its partner, and its deviation from it."""
    sums = (class_sums(later.pair_steps(x, pairs, paired_in), x) for x in signature.pieces())
    own = {
        "sample": pairs["sample_later"].to_numpy(),
        "matched": pairs["sample_earlier"].to_numpy(),
    }
    steps = class_means(sums, "deviation_").assign(cohort=paired_in.settings["cohort"], **own)
    table = pd.concat([scored.table for scored in everyone], ignore_index=True)
    return table.merge(
        steps.astype({"sample": "str", "cohort": "str"}), "left", ["cohort", "sample"]
    )


def _distinctly_labelled(discovery: Stage, laters: dict[str, Stage]) -> dict[str, Stage]:
    """Where two stages call their cases the same, the comparison's name tells them apart."""
    cases = [stage.design.labels[1] for stage in (discovery, *laters.values())]

    def labelled(name: str, stage: Stage) -> Stage:
        reference, case = stage.design.labels
        labels = [reference, f"{case} ({name})" if cases.count(case) > 1 else case]
        return replace(stage, design=replace(stage.design, labels=labels))

    return {name: labelled(name, stage) for name, stage in laters.items()}


def field_defects(
    stages: dict[str, Stage],
    stores: dict[str, Store],
    settings: Settings,
    seed: int,
    threads: int = 1,
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    # A stream each, so that a change to one part leaves the others' results as they were.
    for_runs, for_validation, for_later, for_pairs = np.random.default_rng(seed).spawn(4)
    discovery = stages[settings["discovery"]]
    laters = _distinctly_labelled(discovery, {name: stages[name] for name in settings["later"]})
    signature = select(discovery, threads)
    logger.info(f"{len(signature.rows):,} probes selected")

    found = scores.score_discovery(signature, discovery, settings)
    later_scores = {
        x: scores.score_later(signature, x, laters[x], discovery, settings) for x in laters
    }
    outcomes = [
        scores.score_outcome(signature, stores[x], discovery, settings) for x in settings["outcome"]
    ]
    pairs, paired_in, earlier = later.matched_pairs(discovery, laters)

    fresh = {
        name: validation.one_per_patient(
            validation.without_shared(discovery, stages[name], settings["shared_ids"])
        )
        for name in settings["validate"]
    }
    held_out = {
        x: validation.independent(signature, fresh[x], settings, for_validation) for x in fresh
    }
    if not held_out:
        folds = validation.cross_validated(discovery, settings, for_validation, threads)
        held_out[validation.CROSS_VALIDATION] = folds
    logger.info("validated")

    staged = [found, *later_scores.values()]
    tables = {
        "probes": _probe_table(signature, discovery, found, later_scores),
        "scores": _score_table([*staged, *outcomes], signature, pairs, paired_in),
        **_monte_carlo(
            _hit_sets(signature, found, later_scores, pairs), settings["runs"], for_runs
        ),
        **validation.validation_tables(held_out),
        "later": later.later_table(signature, discovery, laters, settings, for_later, threads),
        "pairs": later.pair_table(
            signature, discovery, pairs, paired_in, settings, for_pairs, threads
        ),
        "heat_map": views.heat_map(signature, staged),
        "pair_points": views.pair_points(signature, pairs, paired_in),
        "locus": views.locus(signature, discovery, laters),
    }
    design, unadjusted = discovery.design, None
    if not design.is_plain:
        plain = select(replace(discovery, design=replace(design, covariates={})), threads)
        unadjusted = {
            "selected": len(plain.rows),
            "shared": np.isin(plain.rows, signature.rows).sum(),
        }
    return tables, {
        "settings": settings,
        "simulated": any(store.simulated for store in stores.values()),
        "kind": design.kind,
        "groups": dict(zip(design.labels, np.bincount(design.codes).tolist(), strict=True)),
        "ievora": discovery.settings["ievora"],
        "covariates": list(design.covariates),
        "classes": {name: (signature.classes == name).sum() for name in CLASSES},
        "unadjusted": unadjusted,
        "later": {name: stage.design.labels[1] for name, stage in laters.items()},
        "validate": {
            name: {
                "groups": stage.design.labels,
                "left_out": len(stages[name].design.codes) - len(stage.design.codes),
            }
            for name, stage in fresh.items()
        },
        "pairs": {
            "count": len(pairs),
            "earlier": earlier,
            "later": paired_in.design.labels[1],
        },
    }
