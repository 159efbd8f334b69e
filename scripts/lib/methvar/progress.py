"""Running a step over blocks of probes, in parallel and with progress in the log."""

import logging
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Product = TypeVar("Product")

_SECONDS_BETWEEN_REPORTS = 5
logger = logging.getLogger("methvar")


@lru_cache(maxsize=1)
def _thread_pools(imported: int) -> ThreadpoolController:
    """The search for them takes milliseconds, and only an import can add one."""
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[Any]:
    """So that results do not depend on the number of cores."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


def reporting(items: Iterable[Item], describe: Callable[[int], str]) -> Iterator[Item]:
    """Plain lines, not a bar: jobs share the terminal, and on a cluster there is only the log."""
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            logger.info(describe(done))
            last = time.monotonic()


def in_order(
    work: Callable[[Item], Product], items: Iterable[Item], threads: int
) -> Iterator[Product]:
    """Like `map`. It works only a little ahead, so that the items need not fit in memory."""
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        ahead: deque[Future[Product]] = deque()
        for item in items:
            ahead.append(pool.submit(work, item))
            if len(ahead) > 2 * threads:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def in_parallel(
    work: Callable[[Item], Product], items: Sequence[Item], threads: int, label: str
) -> list[Product]:
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        # Another thread would not reuse the memory that this one has freed.
        products = map(work, items) if threads == 1 else pool.map(work, items)
        return list(reporting(products, lambda done: f"{label}: {done / len(items):.0%}"))
