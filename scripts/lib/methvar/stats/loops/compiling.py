"""How the loops are compiled, and kept on disk for later runs."""

import hashlib
from collections.abc import Callable, Hashable
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

import numpy as np
from numba import njit
from numba.extending import register_jitable

# Not all of fastmath: NaN must stay NaN. A helper that is not inlined is compiled twice, and the
# copy in the cache rounds differently from the one that the first run uses.
OPTIONS: Any = {"fastmath": {"contract"}, "error_model": "numpy", "forceinline": True}

# A helper makes no array, so it need not count references to them.
helper: Any = register_jitable(_nrt=False, **OPTIONS)


@cache
def _sources() -> bytes:
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).digest()


def _kind(value: Any) -> Hashable:
    if isinstance(value, tuple):
        return tuple(map(_kind, value))
    if isinstance(value, np.ndarray):
        return value.dtype.char, value.ndim, value.flags.c_contiguous, value.flags.writeable
    return type(value).__name__


def compiled(loop: Any) -> Callable[..., Any]:
    """A loop that Python calls, compiled for each kind of arguments under a name of its own.

    numba would keep a loop after an edit of another file that it draws on, and jobs that compile
    one name for different arguments at once could swap their results.
    """
    by_kind: dict[Hashable, Any] = {}
    lock = Lock()

    @wraps(loop)
    def call(*arguments: Any) -> Any:
        with lock:
            if (kind := _kind(arguments)) not in by_kind:
                own = FunctionType(loop.__code__, loop.__globals__, closure=loop.__closure__)
                digest = hashlib.sha256(_sources() + repr(kind).encode()).hexdigest()[:16]
                own.__qualname__ = f"{loop.__name__}_{digest}"
                by_kind[kind] = njit(nogil=True, cache=True, **OPTIONS)(own)
        return by_kind[kind](*arguments)

    return call
