"""Which sample and which measurement each column of a matrix holds, by its heading."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.numbers import without_point

Aliases = Mapping[str, Sequence[str]]

_GAP = r"[ ._-]*"
_WORD = r"(?<![a-z0-9])"
_SIGNAL = rf"(?:{_GAP}(?:signal|intensity|intensities)s?)?"
_DETECTION = r"de(?:te)?ction"
_COPY = r"(?:[._]+\d+)?"  # R and pandas number repeated headings
_ENDINGS = {
    "values": rf"{_WORD}(?:av[ge]{_GAP})?beta(?:{_GAP}value)?s?",
    "unmethylated": rf"un{_GAP}methylated{_SIGNAL}|{_WORD}unmeth|signal{_GAP}a",
    "methylated": rf"methylated{_SIGNAL}|{_WORD}meth|signal{_GAP}b",
    "detection": rf"(?:(?:{_DETECTION}|{_WORD}det){_GAP}p|{_WORD}p(?={_GAP}val))"
    rf"(?:{_GAP}val(?:ue)?s?)?{_COPY}",
    "score": rf"{_WORD}{_DETECTION}(?:{_GAP}score)?{_COPY}",
    "beads": rf"{_WORD}(?:(?:avg{_GAP})?nbeads(?:{_GAP}a)?|bead{_GAP}counts?)",
    "beads_b": rf"{_WORD}(?:avg{_GAP})?nbeads{_GAP}b",
    "unused": rf"{_WORD}(?:intensity|bead{_GAP}stderr{_GAP}[ab]|signal{_GAP}(?:red|grn))",
}
_ENDING = re.compile(
    "(?: - |: |[ ._:-])?(?:" + "|".join(f"(?P<{k}>{v})" for k, v in _ENDINGS.items()) + ")$",
    re.IGNORECASE,
)


class Column(NamedTuple):
    name: str  # of the sample, as the file spells it
    measure: str  # a key of _ENDINGS


def split_heading(heading: str) -> Column:
    ending = _ENDING.search(heading)
    if not ending:
        return Column(heading, "values")
    return Column(heading[: ending.start()], str(ending.lastgroup))


def as_r_name(sample: str) -> str:
    name = re.sub(r"[^\w.]", ".", sample)
    return name if re.match(r"[^\W\d_]|\.(?!\d)", sample) else f"X{name}"


def known_names(samples: Iterable[str], aliases: Aliases) -> set[str]:
    others = [name for sample, names in aliases.items() for name in (sample, *names)]
    names = {name.casefold() for name in (*samples, *others, *map(as_r_name, others)) if name}
    whole = [name for name in map(without_point, names) if name.isdigit()]
    return names | {name + point for name in whole for point in ("", ".0", ",0")}


def read_columns(
    header: text.Row, probe_column: int, known: Container[str], path: Path
) -> dict[int, Column]:
    """Each column's sample and measure. A `known` name, even `fully methylated`, stays whole."""
    columns: dict[int, Column] = {}
    for at, heading in enumerate(header):
        if at == probe_column or not heading:
            continue
        column = split_heading(heading)
        is_p = column.measure in ("detection", "score")
        if heading.casefold() in known or not (column.name or is_p):
            column = Column(heading, "values")
        elif not column.name:
            before = columns.get(at - 1)
            if before is None or before.measure == column.measure:
                raise InputError(
                    f"{path}: column {at + 1}, '{heading}', names no sample and follows none. "
                    "Put each such column after its sample's, or the sample's id before its name."
                )
            column = Column(before.name, column.measure)
        columns[at] = column
    return columns


def two_row_columns(samples: text.Row, measures: text.Row) -> dict[int, Column]:
    """TCGA's level 3 and Firehose name the sample in one row, and what is measured in the next."""
    endings = enumerate(zip(samples, map(split_heading, measures), strict=False))
    return {at: Column(name, own.measure) for at, (name, own) in endings if name and not own.name}


def match_samples(
    names: dict[int, str], samples: list[str], aliases: Aliases, path: Path
) -> dict[str, int]:
    """The column of each sample that has one: by its id, or else by another of its names."""
    found = _by_id(names, list(dict.fromkeys([*samples, *aliases])))
    if repeated := [sample for sample in samples if len(found[sample]) > 1]:
        raise InputError(f"{path} repeats the columns {listing(repeated)}. Keep one of each.")
    for spelling in (str, _loosely):
        # Samples outside the sheet take part, so that their columns go to nobody else.
        unmatched = {sample: others for sample, others in aliases.items() if not found[sample]}
        taken = {at for places in found.values() for at in places}
        free = {at: name for at, name in names.items() if at not in taken}
        found |= _by_alias(free, unmatched, spelling)
    claims = Counter(at for places in found.values() for at in places)
    for sample in samples:
        if len(found[sample]) > 1 or any(claims[at] > 1 for at in found[sample]):
            rivals = [other for other, places in found.items() if set(places) & set(found[sample])]
            raise InputError(
                f"{path}: the match of the columns {listing(names[at] for at in found[sample])} "
                f"to the samples {listing(rivals)} is ambiguous. Leave these samples out, or use "
                "a copy of the file with sample ids as its headings."
            )
    return {sample: found[sample][0] for sample in samples if found[sample]}


def _places(names: dict[int, str], spelling: Callable[[str], str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at, name in names.items():
        places[spelling(name)].append(at)
    return places


def _by_id(names: dict[int, str], samples: list[str]) -> dict[str, list[int]]:
    exact, near = _places(names, str), _places(names, str.casefold)
    spellings = Counter(sample.casefold() for sample in samples)
    found = {
        sample: exact[sample]
        if exact[sample] or spellings[sample.casefold()] > 1
        else near[sample.casefold()]
        for sample in samples
    }
    whole, rivals = _places(names, without_point), Counter(map(without_point, samples))
    return found | {
        sample: whole[without_point(sample)]
        for sample in samples
        if not found[sample] and rivals[without_point(sample)] == 1
    }


def _by_alias(
    names: dict[int, str], aliases: Aliases, spelling: Callable[[str], str]
) -> dict[str, list[int]]:
    places = _places(names, spelling)
    return {
        sample: sorted({at for name in (sample, *others) if name for at in places[spelling(name)]})
        for sample, others in aliases.items()
    }


def _loosely(name: str) -> str:
    """The same for a name and R's version of it, as a user cannot correct GEO's headings."""
    return as_r_name(name).casefold().replace("_", ".")
