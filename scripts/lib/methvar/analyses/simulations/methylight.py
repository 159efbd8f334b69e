"""The simulation study of Rakovski et al. (2011): false-positive rates and power."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from methvar.analyses.methylight.methods import all_methods
from methvar.analyses.simulations.columns import TABLES
from methvar.analyses.simulations.settings import CheckedSimulation
from methvar.progress import in_order
from methvar.stats.arrays import Array, quietly
from methvar.stats.blocks import blocks
from methvar.stats.empirical_weights import by_quantity, quantile_bins
from methvar.stats.pmr_sampling import draw_genomes, draw_pmr, draw_proportions
from methvar.stats.proportions import wilson_interval
from methvar.stats.weighted_t import two_group_p

LEVEL = 0.05
PUBLISHED_SAMPLES = 100
_VALUES_PER_CHUNK = 50_000  # each chunk has its own seed, so this decides the random numbers
_EXAMPLE_TUMOURS = 3_000


class Population(NamedTuple):
    """A share of tumours is `positive`, with beta-distributed methylation; the rest have none."""

    mean: float
    variance: float
    positive: float = 1

    def draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        proportions = draw_proportions(self.mean, self.variance, shape, rng)
        return proportions * (rng.random(shape) < self.positive)


# The paper's text gives a.i in full, and the 67% of positive tumours with a mean near 0.45. The
# rest are chosen from its description: i has small variances, ii large ones (in a, with the mode at
# 0), and iii the larger variance at the larger mean. Each pair keeps a.i's difference of 0.07.
POWER_SCENARIOS = {
    "a.i": (Population(0.20, 0.01), Population(0.27, 0.01)),
    "a.ii": (Population(0.20, 0.04), Population(0.27, 0.04)),
    "a.iii": (Population(0.20, 0.01), Population(0.27, 0.04)),
    "b.i": (Population(0.45, 0.01), Population(0.52, 0.01)),
    "b.ii": (Population(0.45, 0.04), Population(0.52, 0.04)),
    "b.iii": (Population(0.45, 0.01), Population(0.52, 0.04)),
    "c.i": (Population(0.45, 0.01, 0.67), Population(0.52, 0.01, 0.80)),
    "c.ii": (Population(0.45, 0.04, 0.67), Population(0.52, 0.04, 0.80)),
    "c.iii": (Population(0.45, 0.01, 0.67), Population(0.52, 0.04, 0.80)),
}
NULL_SCENARIOS = {name: pair[0] for name, pair in POWER_SCENARIOS.items() if "iii" not in name}
# The paper's means are rounded; this shows how much the second decimal matters.
ROUNDING_SCENARIOS = {"a.i, mean 0.26": (Population(0.20, 0.01), Population(0.26, 0.01))}
# The share of the tumours that is in the first group.
NULL_EXPERIMENTS = {"null 1:1": 1 / 2, "null 1:2": 1 / 3, "null 2:1": 2 / 3}
PUBLISHED_POWER = {
    ("a.i", "ols"): 0.56,
    ("a.i", "ols_log"): 0.41,
    ("a.i", "ols_over_1"): 0.76,
    ("a.i", "ols_over_10"): 0.86,
    ("a.i", "wls_q"): 0.88,
    ("a.i", "wls_w"): 0.88,
    ("a.ii", "ols_log"): 0.51,
    ("a.ii", "wls_w_log"): 0.62,
}


class Case(NamedTuple):
    """Data sets of twice `samples` tumours, which each of `splits` divides into two groups."""

    scenario: str
    samples: int
    populations: tuple[Population, Population]
    splits: dict[str, float]
    measure: str


def _cases(samples: int) -> list[Case]:
    nulls = [
        Case(name, samples, (population, population), NULL_EXPERIMENTS, "false_positive_rate")
        for name, population in NULL_SCENARIOS.items()
    ]
    return nulls + [
        Case(name, samples, pair, {experiment: 1 / 2}, "power")
        for experiment, scenarios in (("power", POWER_SCENARIOS), ("rounding", ROUNDING_SCENARIOS))
        for name, pair in scenarios.items()
    ]


def _rejections(case: Case, chunk: tuple[slice, np.random.SeedSequence]) -> pd.DataFrame:
    """Runs x (experiment, method). A data set that a method cannot test yields no finding."""
    span, seed = chunk
    runs, rng = span.stop - span.start, np.random.default_rng(seed)
    proportions = np.hstack([own.draw((runs, case.samples), rng) for own in case.populations])
    genomes = draw_genomes(proportions.shape, rng)
    order = by_quantity(genomes)
    genomes = np.take_along_axis(genomes, order, axis=1)
    pmr = draw_pmr(np.take_along_axis(proportions, order, axis=1), genomes, rng)
    groups = {
        experiment: (order >= round(2 * case.samples * share)).astype(float)
        for experiment, share in case.splits.items()
    }
    found = {}
    for method in all_methods():
        values, weights = method.response(pmr), method.weights(pmr, genomes)
        for experiment, is_case in groups.items():
            rejected = two_group_p(values, weights, is_case) < LEVEL
            # Too few tumours for any weights: there is no rate, rather than a rate of 0.
            found[experiment, method.name] = np.where(np.isnan(weights[:, 0]), np.nan, rejected)
    return pd.DataFrame(found)


@quietly
def _rates(case: Case, runs: int, key: list[int], threads: int) -> pd.DataFrame:
    spans = blocks(runs, 2 * case.samples, _VALUES_PER_CHUNK)
    seeds = np.random.SeedSequence(key).spawn(len(spans))
    chunks = zip(spans, seeds, strict=True)
    rejected = pd.concat(in_order(partial(_rejections, case), chunks, threads))
    table = pd.DataFrame({"value": rejected.mean(), "runs": rejected.count()})
    table["low"], table["high"] = wilson_interval(*table.to_numpy(float).T)
    table = table.rename_axis(["experiment", "method"]).reset_index()
    table = table.assign(scenario=case.scenario, samples=case.samples, measure=case.measure)
    return table[TABLES.names("rates.tsv")]


def _examples(rng: np.random.Generator) -> pd.DataFrame:
    """Tumours under the sampling model, with the mean and SD of PMR in their decile of DNA."""
    truths = {
        "p = 0.2": np.full(_EXAMPLE_TUMOURS, 0.2),
        "p = 0.8": np.full(_EXAMPLE_TUMOURS, 0.8),
        "p ~ Beta(3, 12)": rng.beta(3, 12, _EXAMPLE_TUMOURS),
    }
    tables = []
    for name, proportions in truths.items():
        genomes = np.sort(draw_genomes(_EXAMPLE_TUMOURS, rng))
        table = pd.DataFrame(
            {
                "scenario": name,
                "true_pmr": 100 * proportions.mean(),
                "genomes": genomes,
                "pmr": draw_pmr(proportions, genomes, rng),
                "decile": quantile_bins(_EXAMPLE_TUMOURS, 10) + 1,
            }
        )
        deciles = table.groupby("decile")
        table["decile_genomes"] = deciles["genomes"].transform("median")
        table["decile_mean"] = deciles["pmr"].transform("mean")
        table["decile_sd"] = deciles["pmr"].transform("std")
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def simulate(
    settings: CheckedSimulation, seed: int, threads: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rates, and example tumours."""
    tables = [
        _rates(case, settings.runs, [seed, samples, index], threads)
        for samples in settings.samples
        for index, case in enumerate(_cases(samples))
    ]
    rates = pd.concat(tables, ignore_index=True)
    published = pd.MultiIndex.from_frame(rates[["scenario", "method"]]).map(PUBLISHED_POWER)
    as_in_paper = (rates["experiment"] == "power") & (rates["samples"] == PUBLISHED_SAMPLES)
    rates["published"] = np.where(as_in_paper, published, np.nan)
    return rates, _examples(np.random.default_rng(seed))
