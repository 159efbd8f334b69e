"""What a job's process starts with and ends with, wherever it runs."""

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


def keep_freed_memory() -> None:
    """For the jobs, which inherit the environment: glibc reads it only as a process starts."""
    for name, value in KEEP_FREED_MEMORY.items():
        os.environ.setdefault(name, value)
