"""The labels in a sheet's column: which stand for no value, and which are one under two names."""

import re
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product

import pandas as pd

from methvar.io.cells import Level, matching
from methvar.io.numbers import as_number, without_point
from methvar.io.text import folded

_NO_VALUE = (
    r"[\[(<']? ?("
    r"not ?(available|applicable|evaluated|reported|known|assessed|specified|determined|done"
    r"|recorded|collected|provided|given|stated|tested|measured|allowed to collect)"
    r"|unknown|unk|missing|unavailable|unspecified|no (data|information)|null|na|n[./][adk]"
    r"|do(n't| not) know|refused|prefer not to \w+|nask|asku|#null!|-{2,}|\?+) ?[\])>]?"
    r"|\[(discrepancy|pending|completed)\]|\(blank\)"
)
_PLACEHOLDER = re.compile(rf"({_NO_VALUE})( ?[|/] ?({_NO_VALUE}))*")
# Short forms stand for these words only in a column that holds nothing else.
_TWO_VALUED = (
    {"female": "female", "f": "female", "male": "male", "m": "male"},
    dict.fromkeys(("yes", "y", "true", "1"), "1") | dict.fromkeys(("no", "n", "false", "0"), "0"),
    {"positive": "+", "pos": "+", "+": "+", "negative": "-", "neg": "-", "-": "-"},
)
_SAME_WORD = (
    (r"\b(ctrl|ctl|cntrl)s?\b", "control"),
    (r"tumour", "tumor"),
    (r"(?<=[hkn])ae(?=[mvc])|(?<=[pcf])ae(?=[dc])|\boe(?=s)|(?<=[fc])oe(?=[tl])", "e"),
    (r"(?<=[a-z]{3}[^su])s\b", ""),
    (r"(?<=[a-z]),? (?=[a-z+]|-$)", ""),  # not before a digit: day `D-1` is not `D1`
)
_TRUTH = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_ALLELES = re.compile(r"(?i)(([a-z])[/|]?\2 ?)+")
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}
_SHORTEST_MISTYPED = 6
_REMEMBERED = 2**16
_MOST_COMPARED = 100  # levels that are compared with each other for slips
_MOST_WORDS = 30  # among more labels, which are then names or ids, every letter counts


@lru_cache(maxsize=_REMEMBERED)
def is_placeholder(cell: str) -> bool:
    return _PLACEHOLDER.fullmatch(folded(cell)) is not None


@lru_cache(maxsize=_REMEMBERED)
def _as_id(label: str) -> str:
    return without_point(folded(label))


@lru_cache(maxsize=_REMEMBERED)
def plain(label: str) -> str:
    """The same for `Tumours` and `tumor`, `non-smoker` and `nonsmoker`, `2` and `2.0`."""
    words = _as_id(label)
    for pattern, same in _SAME_WORD:
        words = re.sub(pattern, same, words)
    return words


def spellings(level: Level, cells: list[str]) -> list[str]:
    """The cells that spell `level`; or else those that mean the same, as `1.0` and `1` do."""
    if isinstance(level, str) and level in cells:
        return [level]
    if found := matching(level, cells):
        return found
    if found := [cell for cell in cells if plain(cell) == plain(str(level))]:
        return found
    meant = _TRUTH.get(folded(str(level)), as_number(str(level)))
    return [] if meant is None else matching(meant, cells)


def _keys(written: Collection[str], apart: Collection[str]) -> dict[str, str]:
    """Equal for the spellings of one level."""
    keys = {cell: (plain if len(written) <= _MOST_WORDS else _as_id)(cell) for cell in written}
    for words in _TWO_VALUED:
        if set(keys.values()) <= set(words):
            keys = {cell: words[key] for cell, key in keys.items()}
    others = [cell.casefold() for cell in written if not _ALLELES.fullmatch(cell)]
    # Letter case tells genotypes apart, unless it varies in other levels too, or `II` is a stage.
    if len(set(others)) == len(others) and not set(others) & set(_ROMAN):
        keys |= {cell: "".join(sorted(cell)) for cell in filter(_ALLELES.fullmatch, written)}
    taken = set()
    for cell in (cell for cell in written if cell in apart):
        if keys[cell] in taken:
            keys[cell] = f"\0{cell}"
        taken.add(keys[cell])
    return keys


def _commonest(cells: pd.Series, keys: dict[str, str]) -> pd.Series:
    commonest = {key: cell for cell, key in reversed(keys.items())}
    return cells.map({cell: commonest[key] for cell, key in keys.items()}).astype("str")


def one_name(cells: pd.Series, apart: Collection[str] = ()) -> pd.Series:
    """Each level in its commonest spelling. Two spellings that are both in `apart` stay so."""
    return _commonest(cells, _keys(cells.value_counts().index.tolist(), apart))


def one_spelling(cells: pd.Series) -> pd.Series:
    """As `one_name`, for the names of genes and sets, which differ only as `folded` allows."""
    return _commonest(cells, {cell: folded(cell) for cell in cells.value_counts().index})


def one_id(cells: pd.Series) -> pd.Series:
    """As `one_name`, for the names of people: Robert is not Roberts."""
    return _commonest(cells, {cell: _as_id(cell) for cell in cells.value_counts().index})


def _with_digits(label: str) -> list[str]:
    words = [_ROMAN.get(word, word) for word in re.findall(r"\d+|[^\d ]+", folded(label))]
    return [word.lstrip("0") for word in words]


def _mistyped(first: str, second: str) -> bool:
    """Whether long words differ by one inner letter. An outer one may matter, as in `atypical`."""
    if min(len(first), len(second)) < _SHORTEST_MISTYPED - 1 or first[0] != second[0]:
        return False
    if max(len(first), len(second)) < _SHORTEST_MISTYPED or not (first + second).isalpha():
        return False
    same = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    ends_alike = first[-1] == second[-1] or sorted(first) == sorted(second)
    return ends_alike and same == max(len(first), len(second)) - 1


def _abbreviated(short: str, long: str) -> bool:
    """`T` for `tumor`; but not stage `I` for `IIIA`, nor `FF` for `FFPE`."""
    if any(words.get(folded(short), "") == words.get(folded(long)) for words in _TWO_VALUED):
        return True
    if not long.isalpha() or re.fullmatch(r"(?i)[ivx]+[a-d]?", long):
        return False
    is_acronym = long.isupper() and len(short) > 1
    return not is_acronym and folded(long).startswith(folded(short)) and len(long) > len(short) + 1


def _look_alike(first: str, second: str) -> bool:
    if plain(first) == plain(second) or _abbreviated(*sorted([first, second], key=len)):
        return True
    if "." not in first + second and _with_digits(first) == _with_digits(second):
        return True
    words = folded(first).split(), folded(second).split()
    differing = [pair for pair in zip(*words, strict=False) if pair[0] != pair[1]]
    return len(words[0]) == len(words[1]) and len(differing) == 1 and _mistyped(*differing[0])


def doubtful_pair(
    firsts: Collection[str], seconds: Collection[str], column: Iterable[str]
) -> tuple[str, str] | None:
    """Two levels that may be one: `Stage II` and `stage 2`, `T` and `tumor`, or a typing slip."""
    if max(len(firsts), len(seconds)) > _MOST_COMPARED:
        return None
    levels = set(column)
    alleles = set(filter(_ALLELES.fullmatch, levels))
    mixed = any(not (level.isupper() or level.islower()) for level in alleles)
    genotypes = alleles if mixed or alleles == levels else set()
    pairs = (pair for pair in product(firsts, seconds) if not set(pair) <= genotypes)
    return next(((a, b) for a, b in pairs if a != b and _look_alike(a, b)), None)
