"""A model's calls, withheld where they cannot be trusted, and the reasons for them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from methvar.analyses.classifiers.columns import DISTANCES, LOW_COVERAGE, NO_MATCH, excess
from methvar.analyses.classifiers.model import Model
from methvar.analyses.classifiers.scorers import Filling
from methvar.stats.arrays import Array
from methvar.stats.blocks import FOR_TRANSFER, blocks
from methvar.stats.calibration import probabilities

_CPGS_NAMED = 5


def _temperatures(model: Model, coverage: Array) -> Array:
    shares, temperatures = np.log(sorted(model.temperatures.items())).T
    return np.exp(np.interp(np.log(np.maximum(coverage, 1e-9)), shares, temperatures))


def _distances(model: Model, values: Array, best: Array) -> pd.DataFrame:
    found = []
    for profiles, part in zip(model.gate or (), model.parts(values), strict=False):
        found += [profiles.distances(part, best), profiles.limits[best]]
    return pd.DataFrame(
        dict(zip(DISTANCES, found, strict=False)), range(len(best)), DISTANCES, float
    )


def call_table(model: Model, values: Array) -> pd.DataFrame:
    """A row for each sample of samples x `model.needs`, with `p_LEVEL` for each level."""
    own, _ = model.parts(values)
    scored, coverage = model.scorer.score(own), np.isfinite(own).mean(axis=1)
    chances = probabilities(scored.scores, _temperatures(model, coverage)[:, None])
    best = chances.argmax(axis=1)
    distances = _distances(model, values, best)
    table = pd.DataFrame({"best": np.array(model.levels)[best], "probability": chances.max(axis=1)})
    unchecked = distances["distance"].isna() & bool(model.gate)
    reasons = {
        LOW_COVERAGE: (coverage < model.min_coverage) | (coverage == 0) | unchecked,
        "missing CpGs decide": ~scored.steady,
        NO_MATCH: excess(distances) > 1,
        "low probability": table["probability"] < model.min_probability,
    }
    withheld = pd.Series(np.select(list(reasons.values()), list(reasons), ""), dtype="str")
    table["call"] = table["best"].where(withheld == "")
    table["withheld"] = withheld.mask(withheld == "")
    table["coverage"] = coverage
    return table.join([pd.DataFrame(chances, columns=model.levels).add_prefix("p_"), distances])


def support(model: Model, own: Array, codes: Array) -> Iterator[Array]:
    """For each sample, what each CpG adds to the log odds of its level in `codes`, against the
    most probable other level. A missing CpG has NaN."""
    assert not isinstance(model.scorer, Filling)
    for span in blocks(len(own), own.shape[1] * len(model.levels), FOR_TRANSFER):
        values, levels = own[span], codes[span]
        samples = np.arange(len(values))
        scores, parts = model.scorer.score(values).scores, model.scorer.contributions(values)
        scores[samples, levels] = -np.inf
        added = parts[samples, levels] - parts[samples, scores.argmax(axis=1)]
        yield from np.where(np.isnan(values), np.nan, added)


def explained_calls(model: Model, values: Array) -> pd.DataFrame:
    """`call_table`, and `top_cpgs`: those that speak most for the best level, with their values."""
    calls, own = call_table(model, values), model.parts(values)[0]
    best, named = pd.Index(model.levels).get_indexer(pd.Index(calls["best"])), []
    for betas, added in zip(own, support(model, own, best), strict=True):
        top = [at for at in np.argsort(-added, kind="stable")[:_CPGS_NAMED] if added[at] > 0]
        named.append(" ".join(f"{model.cpgs[at]}={betas[at]:.2f}" for at in top) or None)
    return calls.assign(top_cpgs=pd.Series(named, dtype="str"))


def without_guesses(calls: pd.DataFrame) -> pd.DataFrame:
    """Blanks the best level and its figures for samples that have none of the model's CpGs."""
    shown = calls.copy()
    guesses = ["best", "probability", *calls.filter(regex="^p_"), *DISTANCES]
    shown.loc[calls["coverage"] == 0, guesses] = np.nan
    return shown


def classify(model: Model, betas: pd.DataFrame) -> pd.DataFrame:
    """`betas` is samples x `model.needs`."""
    calls = explained_calls(model, betas.to_numpy())
    return without_guesses(calls).set_axis(betas.index.rename("sample")).reset_index()
