"""Runs a `fused` formula for every permutation and probe in one loop."""

from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Any

import numpy as np
from numba.extending import overload

from methvar.stats.compiled import FORMULAS
from methvar.stats.loops.compiling import OPTIONS, compiled
from methvar.stats.loops.lanes import WIDTH, load, store

_EXAMPLES: dict[Any, Any] = {}


@cache
def _register(call: Any) -> None:
    """Within compiled code, a call to the fused formula is one to the plain formula."""

    def plain(*_: Any) -> Any:
        return call.__wrapped__

    plain.__signature__ = signature(call)  # type: ignore[attr-defined]
    overload(call, strict=False, jit_options=OPTIONS)(plain)


@cache
def _loop(formula: Any) -> Callable[..., None]:
    for call in FORMULAS:
        _register(call)

    def loop(arguments: Any, results: Any, permutations: int, probes: int) -> None:
        for permutation in range(permutations):
            for start in range(0, probes, WIDTH):
                index = permutation, start
                store(results, index, formula(*load(arguments, index)))

    loop.__name__ = formula.__name__
    return compiled(loop)


def _each(change: Callable[[Any], Any], values: Any) -> Any:
    return tuple(_each(change, x) for x in values) if isinstance(values, tuple) else change(values)


def _single(value: Any) -> Any:
    return (
        np.ascontiguousarray(value, np.float32)
        if isinstance(value, np.ndarray)
        else np.float32(value)
    )


def fuse(formula: Any, arguments: tuple[Any, ...], shape: tuple[int, int]) -> Any:
    arguments = _each(_single, arguments)
    if formula not in _EXAMPLES:  # on no probes, NumPy tells what types the results have
        _EXAMPLES[formula] = formula(*_each(lambda x: x.ravel()[:0] if x.ndim else x, arguments))
    results = _each(lambda x: np.empty(shape, x.dtype), _EXAMPLES[formula])
    _loop(formula)(arguments, results, *shape)
    return results
