"""What a job's process starts with and ends with, wherever it runs."""

import atexit
import gc
import os
import signal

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


def killed_by(number: int) -> str:
    """The end of a sentence, with the likely cause of this signal and the remedy."""
    if number == signal.SIGKILL:
        return (
            "killed, probably for lack of memory. Run again with fewer --cores, or with more "
            "memory: finished steps are not repeated."
        )
    return (
        f"killed by signal {number} ({signal.strsignal(number)}). Run again, and if that recurs "
        "though nobody stopped the run, please report it."
    )


def spare_collector() -> None:
    """It would scan the libraries again and again, and at exit: a tenth of a short job's time."""
    gc.freeze()
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def keep_freed_memory() -> None:
    """For the jobs, which inherit the environment: glibc reads it only as a process starts."""
    for name, value in KEEP_FREED_MEMORY.items():
        os.environ.setdefault(name, value)
