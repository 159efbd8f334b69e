"""What every rule's script does around its work: logging, and errors that users can read."""

import logging
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from methvar import __version__
from methvar.errors import InputError, explain
from methvar.progress import logger

_ERROR_MARK = "methvar: "


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Progress goes to the log and the terminal; a user's mistake to the log, for `failures`."""
    label = " ".join([snakemake.rule, *snakemake.wildcards])
    log = logging.FileHandler(snakemake.log[0], mode="w", encoding="utf-8")
    for handler in (log, logging.StreamHandler()):
        handler.setFormatter(logging.Formatter(f"[%(asctime)s] {label}: %(message)s", "%H:%M:%S"))
        logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with threadpool_limits(1):  # work is spread over blocks; BLAS threads would only compete
            yield
    except InputError as error:
        print(explain(error), file=log.stream, flush=True)
        sys.exit(1)
    except Exception:
        logger.exception("unexpected error")
        sys.exit(1)
    logger.info("done")


def failures(logs: Path, since: float) -> str:
    """The messages of this run's failed jobs, to be shown last, where they are seen."""
    recent = (log for log in sorted(logs.rglob("*.log")) if log.stat().st_mtime >= since)
    found = (log.read_text(encoding="utf-8").partition(_ERROR_MARK)[2] for log in recent)
    return "".join(f"\n{_ERROR_MARK}{message}" for message in dict.fromkeys(found) if message)


def versions() -> dict[str, str]:
    libraries = {name: version(name.lower()) for name in ("NumPy", "SciPy", "statsmodels")}
    return {"methvar": __version__, "Python": platform.python_version(), **libraries}
