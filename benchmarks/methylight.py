"""How often MethyLight's headline, and the published fit, reach p ≤ 0.05 on simulated PMRs.

Usage: python -m benchmarks.methylight [--runs N]
"""

import argparse
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from methvar.analyses.methylight.fit import LEVEL, headline
from methvar.analyses.methylight.marker import Regressions
from methvar.analyses.methylight.methods import all_methods
from methvar.analyses.methylight.settings import MethylightSettings
from methvar.engine.design import Design
from methvar.stats.arrays import Array
from methvar.stats.pmr_sampling import draw_genomes, draw_pmr, draw_proportions

Draw = Callable[[int, np.random.Generator], Array]


def rare(share: float) -> Draw:
    return lambda n, rng: (rng.random(n) < share) * rng.beta(4, 4, n)


def spread(mean: float, variance: float) -> Draw:
    return lambda n, rng: draw_proportions(mean, variance, n, rng)


class Cell(NamedTuple):
    """`less_dna` is how many times less the cases have."""

    name: str
    sizes: tuple[int, int]
    draws: tuple[Draw, Draw]
    scale: str = "raw"
    less_dna: float = 1
    samples_each: int = 1


UNEQUAL, EQUAL = (spread(0.2, 0.002), spread(0.2, 0.04)), (spread(0.2, 0.01),) * 2
CELLS = [
    Cell("10% methylated", (25, 25), (rare(0.1),) * 2),
    Cell("10% methylated", (50, 50), (rare(0.1),) * 2),
    Cell("30% methylated", (45, 5), (rare(0.3),) * 2),
    *(Cell("cases vary more", n, UNEQUAL) for n in [(45, 5), (38, 10), (60, 15), (150, 50)]),
    Cell("cases vary more, 3 samples each", (20, 5), UNEQUAL, samples_each=3),
    Cell("most cases near 0, a few high", (45, 5), (spread(0.1, 0.001), spread(0.1, 0.03))),
    Cell("cases have a tenth of the DNA, log", (50, 50), EQUAL, "log", 10),
    Cell("power: 10% and 70% methylated", (38, 10), (rare(0.1), rare(0.7))),
    Cell("power: means of 20% and 26%", (100, 100), (spread(0.2, 0.01), spread(0.26, 0.01))),
]


def rates(cell: Cell, runs: int) -> pd.Series:
    rng, settings = (
        np.random.default_rng(1),
        MethylightSettings(table="simulated", scale=cell.scale),
    )
    patients = np.repeat(np.arange(sum(cell.sizes)), cell.samples_each)
    codes = np.repeat([0, 1], cell.sizes)[patients]
    design = Design(pd.DataFrame({"code": codes, "patient": patients, "stratum": ""}), ["a", "b"])
    name = headline(sum(cell.sizes), min(cell.sizes), True, settings)
    methods = [method for method in all_methods() if method.name == name]
    regressions, rows = Regressions(design, None, methods, settings), []
    for run in range(runs):
        genomes = draw_genomes(len(codes), rng) / cell.less_dna**codes
        shares = np.hstack([draw(n, rng) for draw, n in zip(cell.draws, cell.sizes, strict=True)])
        regressions.amount = pd.Series(genomes)
        pmr = pd.Series(draw_pmr(shares[patients], genomes, rng))
        rows.append(regressions.of(pmr, 199, run).summary)
    return (pd.DataFrame(rows, columns=["p_published", "p"]).dropna() <= LEVEL).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    for cell in CELLS:
        print(cell.name, cell.sizes, rates(cell, runs).round(3).to_dict(), flush=True)


if __name__ == "__main__":
    main()
