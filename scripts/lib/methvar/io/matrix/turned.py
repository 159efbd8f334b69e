"""A matrix with samples in rows, presented as if it had them in columns."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from pathlib import Path

from methvar.errors import InputError
from methvar.io import reader, text
from methvar.io.cells import MAX_SAMPLES, heads_ids
from methvar.io.formats.frames import CPG, PROBE, Frame, as_text

_FIRST_PROBES = 100
_START = 2**16  # of a line: enough for a sample's description and its first values


@dataclass(frozen=True, kw_only=True)
class Turned(reader.Table):
    probes: list[int]  # the columns of `header` that are probes
    transposed: list[text.Row]  # a header of sample ids, and the first probes

    @property
    def left_out(self) -> list[str]:
        """Columns that describe the samples, past the first."""
        return [name for name in self.header[1:] if name and not PROBE.fullmatch(name)]

    def lines(self) -> Iterator[tuple[int, str, text.Row]]:
        """For each sample, its line's number, the line with any line end, and its first cells."""
        for first, block in self.blocks():
            for number, line in enumerate(io.StringIO(block), first):
                start = split_line(line[:_START], self.separator)
                is_remark = text.is_blank_or_comment(start) or text.is_note(start, self.separator)
                if not (is_remark or text.is_summary(start)):
                    yield number, line, start


def split_line(line: str, separator: str) -> text.Row:
    """Cells are not tidied, as a line may hold a million."""
    if '"' not in line and separator != " ":
        return line.removesuffix("\n").split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _heads_probes(header: text.Row, known: Collection[str]) -> bool:
    cpgs = list(islice(filter(CPG.fullmatch, header), 2))
    return len(cpgs) == 2 and cpgs[0].casefold() not in known


def _turned(path: Path, separator: str, header: text.Row, first_line: int) -> Turned:
    probes = [at for at, name in enumerate(header) if PROBE.fullmatch(name)]
    if probes[0] == 0:
        raise InputError(
            f"{path} has samples in rows, but no column of their ids before the probes. Add it."
        )
    return Turned(path, separator, header, first_line, [], probes=probes, transposed=[])


def _with_transposed(
    turned: Turned, columns: Sequence[Sequence[str]], known: Collection[str]
) -> Turned:
    """`columns` are the file's first, one of which holds the samples' ids."""
    columns = [list(map(text.tidy, column)) for column in columns]

    def fit(at: int) -> tuple[int, bool, bool, bool]:
        named = sum(cell.casefold() in known for cell in set(columns[at]))
        counts_rows = not turned.header[at] and all(map(str.isdigit, columns[at]))
        is_unique = len(set(columns[at])) == len(columns[at])
        return named, heads_ids(turned.header[at]), is_unique, not counts_rows

    best, *others = sorted(range(turned.probes[0]), key=fit, reverse=True)
    ids = columns[best]
    for at in others:
        if fit(best)[0] and fit(at)[:3] == fit(best)[:3] and columns[at] != ids:
            raise InputError(
                f"{turned.path} has samples in rows, and its columns {best + 1} and {at + 1} both "
                "fit the sheet's ids. Head the right one `sample`, or remove the other."
            )
    first = [at for at in turned.probes[:_FIRST_PROBES] if at < len(columns)]
    rows = [[turned.header[at], *columns[at]] for at in first]
    return replace(turned, transposed=[["", *ids], *rows])


def turned_frame(frame: Frame, path: Path, known: Collection[str]) -> Turned | None:
    if not _heads_probes(frame.names, known):
        return None
    turned = _turned(path, "\t", frame.names, 2)
    first = frame.columns(range(min(turned.probes[0] + _FIRST_PROBES, len(frame.names))))
    return _with_transposed(turned, [as_text(column).to_pylist() for column in first], known)


def turned_text(
    lines: list[str], separator: str, path: Path, known: Collection[str]
) -> Turned | None:
    """`lines` are the file's first. The samples' ids take a pass through all of it."""
    lines = ["" if line.startswith("# ") else line for line in lines]
    with_cpgs = [at for at, line in enumerate(lines) if re.search(r"\bcg\d", line[:_START])]
    below = [line for line in lines[max(with_cpgs, default=0) + 1 :] if line.strip()]
    if len(with_cpgs) != 1 or not below:
        return None
    header, first = text.split_rows([lines[with_cpgs[0]], below[0]], separator, path)
    if not _heads_probes(header, known):
        return None
    turned = _turned(path, separator, reader.with_corner(header, [first]), with_cpgs[0] + 2)
    starts = (start[: turned.probes[0] + _FIRST_PROBES] for _, _, start in turned.lines())
    rows = list(islice(starts, MAX_SAMPLES + 1))
    if len(rows) > MAX_SAMPLES:
        raise InputError(f"{path} has over {MAX_SAMPLES:,} samples in rows. Split it.")
    columns = list(zip_longest(*rows, fillvalue=""))
    return _with_transposed(turned, columns, known) if len(columns) > turned.probes[0] else None
