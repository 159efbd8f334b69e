"""Joining the public functions' labelled arguments by id."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from methvar.errors import listing
from methvar.stats.arrays import Array

_PANDAS = pd.Series | pd.DataFrame


class WithIds(np.ndarray):
    """An array that keeps the `axes` of the frame it was made from. Its slices have none."""

    axes: list[pd.Index] | None = None

    def __array_wrap__(self, array: Array, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array


def labelled_as(given: ArrayLike, result: Array) -> Array:
    """`result` with any ids that `given` has, so that a later test can still join it by id."""
    if not isinstance(given, _PANDAS | WithIds):
        return result
    labelled = np.asarray(result).view(WithIds)
    labelled.axes = given.axes
    return labelled


def aligned(given: ArrayLike, name: str, values: ArrayLike, axis: int = -1) -> Any:
    """The argument `name`, with its rows in the order of the samples (or an `axis`) of `values`.

    They are joined by id. Where one of them has no ids, position counts.
    """
    if isinstance(given, _PANDAS) and isinstance(values, _PANDAS | WithIds) and values.axes:
        given = given.iloc[_places(given.index, values.axes[axis], name)]
    if (rows := np.shape(given)[0]) != (needed := np.shape(values)[axis]):
        raise ValueError(f"`{name}` has {rows:,} entries, where {needed:,} are needed")
    return given


def _are_row_numbers(own: pd.Index, other: pd.Index, shares_ids: bool) -> bool:
    """pandas' default labels, or what is left of them in a sheet that was filtered or sorted."""
    if own.name is not None:
        return False
    if own.equals(pd.RangeIndex(len(own))):
        return True
    return own.dtype.kind == "i" and other.dtype.kind != "i" and not shares_ids


def _places(given: pd.Index, wanted: pd.Index, name: str) -> Any:
    # As text, since a file's header gives "101" where a column of it gives 101.
    has, needs = (pd.Index(map(str, ids)) for ids in (given, wanted))
    if has.equals(needs):
        return slice(None)
    problems = {
        "it lacks {}": needs.difference(has),
        "it also has {}": has.difference(needs),
        "these ids repeat: {}": has[has.duplicated()].union(needs[needs.duplicated()]).unique(),
    }
    found = [words.format(listing(ids)) for words, ids in problems.items() if len(ids)]
    if not found:
        return has.get_indexer(needs)
    shares_ids = bool(has.isin(needs).any())
    if _are_row_numbers(given, wanted, shares_ids) or _are_row_numbers(wanted, given, shares_ids):
        return slice(None)
    raise ValueError(
        f"`{name}` cannot be joined by id: {'; '.join(found)}. Give both the same ids, each once, "
        f"or pass `{name}.to_numpy()` to go by position."
    )
