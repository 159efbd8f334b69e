"""Every method on one marker."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from methvar.analyses.methylight.fit import (
    Model,
    differs_in_dna,
    headline,
    headline_fit,
    within_dna,
)
from methvar.analyses.methylight.load import with_samples
from methvar.analyses.methylight.methods import Method
from methvar.analyses.methylight.settings import MethylightSettings
from methvar.engine.design import SMALLEST_GROUP, Design
from methvar.errors import InputError
from methvar.stats.arrays import group_codes
from methvar.stats.empirical_weights import (
    by_quantity,
    inverse_variances,
    quantile_bins,
    variances_of_others,
)


@dataclass
class Marker:
    """Its row of the table of markers, and a row per method and per sample."""

    summary: dict[str, Any]
    fits: list[dict[str, Any]] = field(default_factory=list)
    samples: pd.DataFrame | None = None


class Regressions:
    def __init__(
        self,
        design: Design,
        amount: pd.Series | None,
        methods: list[Method],
        settings: MethylightSettings,
    ) -> None:
        self.design, self.amount, self.methods, self.settings = design, amount, methods, settings
        self._models: dict[bytes, Model | None] = {}

    def _model(self, samples: pd.Index) -> Model | None:
        """None if these samples are too few, or confounded."""
        keep = self.design.samples.index.to_series().isin(samples)
        key = keep.to_numpy().tobytes()
        if key not in self._models:
            try:
                model = Model(with_samples(self.design, keep))
                self._models[key] = model if model.smaller_group >= SMALLEST_GROUP else None
            except InputError:
                self._models[key] = None
        return self._models[key]

    def _weighted(self, pmr: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The samples with their bins and spreads, and each method's weights."""
        samples, amount = pd.DataFrame({"pmr": pmr}), np.zeros(len(pmr))
        if self.amount is not None:
            samples = samples.iloc[by_quantity(self.amount[pmr.index].to_numpy())].copy()
            samples["bin"] = quantile_bins(len(pmr), self.settings.bins) + 1
            amount = self.amount[samples.index].to_numpy()
        values, weights = samples["pmr"].to_numpy(), pd.DataFrame(index=samples.index)
        for method in self.methods:
            weights[method.name] = method.weights(values, amount)
            if method.weighting:
                samples[f"sd_{method.name}"] = np.sqrt(method.variances(values))
                samples[f"weight_{method.name}"] = weights[method.name]
        return samples, weights

    def _fit(self, method: Method, pmr: pd.Series, weights: pd.Series) -> dict[str, Any]:
        model = self._model(weights.index[weights > 0])
        if model is None:
            return {"n": (weights > 0).sum()}
        used = model.design.samples.index
        if pmr[used].nunique() == 1:
            return {"n": len(used)}
        values = method.response(pmr[used].to_numpy())
        return {"n": len(used), **model.fit(values, weights[used].to_numpy())}

    def _headline(
        self, model: Model, lead: Method, samples: pd.DataFrame, permutations: int, seed: int
    ) -> dict[str, Any]:
        design = model.design
        samples, adjusted = samples.loc[design.samples.index], False
        if self.amount is not None and differs_in_dna(design, self.amount[samples.index]):
            try:
                model, adjusted = Model(within_dna(design, self.amount[samples.index])), True
            except InputError:
                return {"not_tested": "groups that differ too much in DNA to be compared"}
        values, weights = lead.response(samples["pmr"].to_numpy()), np.ones(len(samples))
        if lead.weighting:
            bins, patients = samples["bin"].to_numpy() - 1, design.samples["patient"].to_numpy(str)
            weights = inverse_variances(variances_of_others(values, bins, group_codes(patients)))
        return headline_fit(model, values, weights, permutations, seed) | {"dna_adjusted": adjusted}

    def of(self, pmr: pd.Series, permutations: int, seed: int) -> Marker:
        name, pmr = pmr.name, pmr[self.design.samples.index].dropna()
        model = self._model(pmr.index)
        if model is None:
            why = "too few individuals with a PMR, or a confounded covariate"
            return Marker({"marker": name, "n": len(pmr), "not_tested": why})
        pmr = pmr[model.design.samples.index]
        if pmr.nunique() == 1:
            why = "the same PMR in every sample"
            return Marker({"marker": name, "n": len(pmr), "not_tested": why})

        samples, weights = self._weighted(pmr)
        fits = {
            method: {"marker": name, "method": method.name, "scale": method.scale}
            | self._fit(method, pmr, weights[method.name])
            for method in self.methods
        }
        chosen = headline(
            model.individuals, model.smaller_group, self.amount is not None, self.settings
        )
        lead = next(method for method in self.methods if method.name == chosen)
        means = pmr.groupby(model.design.codes).mean()
        summary = self._headline(model, lead, samples, permutations, seed) | {
            **{key: fits[lead][key] for key in ("marker", "method", "scale", "n")},
            "p_published": fits[lead]["p"],
            "individuals": model.individuals,
            "mean_reference": means[0],
            "mean_case": means[1],
            "zeros": (pmr == 0).sum(),
            "above_100": (pmr > 100).sum(),
            "no_variance": (samples.filter(regex="^sd_") == 0).any(axis=1).sum(),
        }
        return Marker(summary, list(fits.values()), samples.assign(marker=name))
