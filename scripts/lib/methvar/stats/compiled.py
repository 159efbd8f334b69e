"""The way to the compiled loops, which load on first use, since numba takes a while to start."""

from collections.abc import Callable
from functools import wraps
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

import numpy as np

from methvar.stats.arrays import Array, quietly

Arguments = ParamSpec("Arguments")
Product = TypeVar("Product")
Groups = tuple[Array, ...]

NO_ROWS = np.empty((0, 0), np.float32)  # stands for an array that a loop is not to use
FORMULAS: list[Callable[..., Any]] = []


def compiled_loops() -> ModuleType:
    import methvar.stats.loops as loops

    return loops


def fused(formula: Callable[Arguments, Product]) -> Callable[Arguments, Product]:
    """A formula for each probe, which NumPy works out under the observed labels.

    Where its first argument is permutations x probes in float32, it runs as one compiled loop. It
    takes numbers, arrays and `by_group` tuples, and may use what `loops/lanes.py` lists.
    """

    plain: Any = quietly(formula)

    @wraps(formula)
    def call(*arguments: Any) -> Any:
        first = arguments[0][0] if isinstance(arguments[0], tuple) else arguments[0]
        if first.dtype == np.float32 and first.ndim == 2:
            return compiled_loops().formulas.fuse(call, arguments, first.shape)
        return plain(*arguments)

    FORMULAS.append(call)
    return call  # type: ignore[return-value]


def by_group(values: Array) -> Groups:
    return tuple(values[..., group, :] for group in range(values.shape[-2]))
