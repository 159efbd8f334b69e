"""Running a step over blocks of probes, in parallel and with progress in the log."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Product = TypeVar("Product")

_SECONDS_BETWEEN_REPORTS = 5
logger = logging.getLogger("methvar")


def reporting(items: Iterable[Item], describe: Callable[[int], str]) -> Iterator[Item]:
    """Plain lines, not a bar: jobs share the terminal, and on a cluster there is only the log."""
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            logger.info(describe(done))
            last = time.monotonic()


def in_parallel(
    work: Callable[[Item], Product], items: Sequence[Item], threads: int, label: str
) -> list[Product]:
    """BLAS keeps to one thread, so that results do not depend on the number of cores."""
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        products = pool.map(work, items)
        return list(reporting(products, lambda done: f"{label}: {done / len(items):.0%}"))
