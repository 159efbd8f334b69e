"""The labels in a sheet's column: which stand for no value, and which are one under two names."""

import re
from collections.abc import Collection
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache

import pandas as pd
import yaml

from methvar.io.cells import Level, matching
from methvar.io.text import folded

_PLACEHOLDER = re.compile(
    r"[\[(<']? ?("
    r"not (available|applicable|evaluated|reported|known|assessed|specified|determined|done"
    r"|recorded|collected|provided|given|stated|tested|measured)"
    r"|unknown|unk|missing|unavailable|unspecified|no (data|information)|null|na|n[./][adk]"
    r"|-{2,}|\?+) ?[\])>]?"
    r"|\[(discrepancy|pending|completed)\]"
)
# Short forms stand for these words only in a column that holds nothing else.
_TWO_VALUED = (
    {"female": "female", "f": "female", "male": "male", "m": "male"},
    {"yes": "yes", "y": "yes", "true": "yes", "no": "no", "n": "no", "false": "no"},
    {"positive": "+", "pos": "+", "+": "+", "negative": "-", "neg": "-", "-": "-"},
)
_SAME_WORD = (
    (r"\b(ctrl|ctl|cntrl)s?\b", "control"),
    (r"tumour", "tumor"),
    (r"(?<=[hkn])ae(?=[mvc])|(?<=[pcf])ae(?=[dc])|\boe(?=s)|(?<=[fc])oe(?=[tl])", "e"),
    (r"(?<=[a-z]{3}[^su])s\b", ""),
    (r"(?<=[a-z]) (?=\d|[a-z]{3})", ""),
)
_ALLELES = re.compile(r"(?i)(([a-z])[/|]?\2 ?)+")
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}
_SHORTEST_MISTYPED = 6
_MOST_WORDS = 30  # among more labels, which are then names or ids, every letter counts


def is_placeholder(cell: str) -> bool:
    return _PLACEHOLDER.fullmatch(folded(cell)) is not None


def _as_id(label: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", folded(label))


@lru_cache(maxsize=2**12)
def plain(label: str) -> str:
    """The same for `Tumours` and `tumor`, `non-smoker` and `nonsmoker`, `2` and `2.0`."""
    words = _as_id(label)
    for pattern, same in _SAME_WORD:
        words = re.sub(pattern, same, words)
    return words


def spellings(level: Level, cells: list[str]) -> list[str]:
    """Those that spell `level`; or else those that mean what it does, as `1.0` and `1` do."""
    if found := matching(level, cells):
        return found
    if found := [cell for cell in cells if plain(cell) == plain(str(level))]:
        return found
    with suppress(yaml.YAMLError, ValueError):
        if isinstance(meant := yaml.safe_load(str(level)), bool | int | float):
            return matching(meant, cells)
    return []


def _keys(written: Collection[str], named: Collection[str]) -> dict[str, str]:
    """Equal for the spellings of one level."""
    keys = {cell: (plain if len(written) <= _MOST_WORDS else _as_id)(cell) for cell in written}
    for words in _TWO_VALUED:
        if set(keys.values()) <= set(words):
            keys = {cell: words[key] for cell, key in keys.items()}
    levels: dict[str, list[str]] = {}
    for cell, key in keys.items():
        levels.setdefault(key, []).append(cell)
    for cells in levels.values():
        genotypes = all(map(_ALLELES.fullmatch, cells)) and (
            len(levels) == 1 or any(not (cell.isupper() or cell.islower()) for cell in cells)
        )
        if genotypes:  # `aA` is `Aa`
            keys |= {cell: "".join(sorted(cell)) for cell in cells}
        keys |= {cell: f"\0{cell}" for cell in [cell for cell in cells if cell in named][1:]}
    return keys


def one_name(cells: pd.Series, named: Collection[str] = ()) -> pd.Series:
    """Each level in its commonest spelling. Spellings that are both `named` stay apart."""
    keys = _keys(cells.value_counts().index, named)
    commonest = {key: cell for cell, key in reversed(keys.items())}
    return cells.map({cell: commonest[key] for cell, key in keys.items()}).astype("str")


def _with_digits(label: str) -> list[str]:
    words = [_ROMAN.get(word, word) for word in re.findall(r"\d+|[^\d ]+", folded(label))]
    return [word.lstrip("0") for word in words]


def _mistyped(first: str, second: str) -> bool:
    """By a letter inside a long word. At either end a letter may carry the meaning: `atypical`."""
    if min(len(first), len(second)) < _SHORTEST_MISTYPED - 1 or first[0] != second[0]:
        return False
    if max(len(first), len(second)) < _SHORTEST_MISTYPED or not (first + second).isalpha():
        return False
    same = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    ends_alike = first[-1] == second[-1] or sorted(first) == sorted(second)
    return ends_alike and same == max(len(first), len(second)) - 1


def _abbreviated(short: str, long: str) -> bool:
    """`T` for `tumor`, but not stage `I` for `IIIA`, nor `NK` for `NKT`."""
    if any(words.get(short, short) == words.get(long) for words in _TWO_VALUED):
        return True
    is_word = long.isalpha() and not re.fullmatch(r"[ivx]+[a-d]?", long)
    return is_word and long.startswith(short) and len(long) > len(short) + 1


def look_alike(first: str, second: str) -> bool:
    """Whether two levels may be one: `Stage II` and `stage 2`, `T` and `tumor`, or a slip."""
    if plain(first) == plain(second):
        return False  # they were kept apart on purpose
    if "." not in first + second and _with_digits(first) == _with_digits(second):
        return True
    if _abbreviated(*sorted([folded(first), folded(second)], key=len)):
        return True
    words = folded(first).split(), folded(second).split()
    differing = [pair for pair in zip(*words, strict=False) if pair[0] != pair[1]]
    return len(words[0]) == len(words[1]) and len(differing) == 1 and _mistyped(*differing[0])
