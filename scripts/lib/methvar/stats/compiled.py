"""The compiled loops, loaded on first use, since importing numba takes most of a second."""

from types import ModuleType


def compiled_loops() -> ModuleType:
    import methvar.stats.permutation_loops as loops

    return loops
