"""One simulated comparison, through the code that analyses real cohorts."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from methvar.engine.design import Design, Settings
from methvar.engine.methods.base import Method, TestResult
from methvar.engine.methods.registry import METHODS
from methvar.engine.observe import observe
from methvar.engine.settings import ComparisonSettings
from methvar.io.store import InMemory
from methvar.progress import in_parallel
from methvar.stats.arrays import Array

Row = dict[str, Any]
Run = Callable[[np.random.Generator], list[Row]]


def comparison_defaults() -> Settings:
    return ComparisonSettings(cohort="any")


class Trial:
    """Two groups of `size` independent samples, controls first.

    `variants` gives, under a label, a method's name and the options that differ from its defaults.
    """

    def __init__(self, size: int, variants: dict[str, tuple[str, Settings]]) -> None:
        places, defaults = np.arange(2 * size), comparison_defaults()
        samples = {"column": places, "code": places // size, "patient": places, "stratum": ""}
        self.size, self.design = size, Design(pd.DataFrame(samples), ["control", "case"])
        self.methods: list[Method] = []
        for label, (name, options) in variants.items():
            self.methods.append(
                METHODS[name](getattr(defaults, name).but(**options), self.design, label)
            )

    def test(self, betas: Array) -> dict[str, TestResult]:
        return observe(InMemory(betas), self.design, self.methods, lambda _: {}, 1).test_results


def discoveries(found: Array, planted: Array) -> dict[str, float]:
    """A run that finds nothing has made no false discovery."""
    return {"power": found[planted].mean(), "fdr": (found & ~planted).sum() / max(found.sum(), 1)}


def run_all(runs: Sequence[Run], seed: int, threads: int) -> pd.DataFrame:
    """Each run has its own stream of random numbers, so the cores do not change the result."""
    streams = np.random.default_rng(seed).spawn(len(runs))
    done = in_parallel(lambda at: runs[at](streams[at]), range(len(runs)), threads, "simulating")
    return pd.DataFrame([row for rows in done for row in rows])


def example_table(betas: Array, rows: dict[str, int]) -> pd.DataFrame:
    groups = np.repeat(["control", "case"], betas.shape[1] // 2)
    parts = [{"scenario": name, "group": groups, "beta": betas[row]} for name, row in rows.items()]
    return pd.concat(map(pd.DataFrame, parts))
