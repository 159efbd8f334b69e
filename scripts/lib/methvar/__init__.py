"""Differential variability of DNA methylation. See docs/library.md."""

from typing import TYPE_CHECKING, Any

from methvar.errors import InputError
from methvar.version import __version__

if TYPE_CHECKING:
    from methvar import stats
    from methvar.api import Cohort, ComparisonResult, compare, find_regions

__all__ = [
    "Cohort",
    "ComparisonResult",
    "InputError",
    "__version__",
    "compare",
    "find_regions",
    "stats",
]


def __getattr__(name: str) -> Any:
    """Loads NumPy and pandas on first use: the Snakefile may run where they are not installed."""
    if name == "stats":
        import methvar.stats

        return methvar.stats
    if name in __all__:
        import methvar.api

        return getattr(methvar.api, name)
    raise AttributeError(f"module 'methvar' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
