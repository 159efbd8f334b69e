"""What a job's process starts with and ends with, wherever it runs."""

import atexit
import gc
import os

INTERRUPTED = 130  # the exit status after Ctrl-C
ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "GOTO_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "NUMBA_NUM_THREADS",
        "NUMEXPR_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
    ),
    "1",
)
# glibc would return each block's arrays to the system, and threads would queue to get them back.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**26)}


def spare_collector() -> None:
    """It would scan the libraries again and again, and at exit: a tenth of a short job's time."""
    gc.freeze()
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def keep_freed_memory() -> None:
    """For the jobs, which inherit the environment: glibc reads it only as a process starts."""
    for name, value in KEEP_FREED_MEMORY.items():
        os.environ.setdefault(name, value)
