"""A comparison in several jobs: one tests the probes, and each other permutes a range of them."""

import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from methvar.engine.comparison import Comparison, Plan


def _save(part: object, path: Path) -> None:
    """These files pass between the jobs of one run, which then deletes them."""
    with path.open("wb") as stream:
        pickle.dump(part, stream, pickle.HIGHEST_PROTOCOL)


def _load(path: Path) -> Any:
    with path.open("rb") as stream:
        return pickle.load(stream)


def observe_probes(plan: Plan, threads: int, output: Path) -> None:
    _save(plan.observe(threads), output)


def permute_range(
    plan: Plan, observed: Path, seed: int, part: tuple[int, int], threads: int, output: Path
) -> None:
    tallies = plan.tallies(_load(observed), seed)
    tallies.permute(plan.store, threads, *part)
    _save([own.state() for own in tallies.parts], output)


def gather(plan: Plan, observed: Path, ranges: Iterable[Path], seed: int) -> Comparison:
    seen = _load(observed)
    tallies = plan.tallies(seen, seed)
    for file in ranges:
        for own, state in zip(tallies.parts, _load(file), strict=True):
            own.merge(state)
    return plan.conclude(seen, tallies)
