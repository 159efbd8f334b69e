"""A matrix with samples in rows, presented as if it had them in columns."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from methvar.errors import InputError
from methvar.io import reader, text
from methvar.io.cells import MAX_SAMPLES, heads_ids
from methvar.io.formats.frames import CPG, PROBE, Frame, as_text

_FIRST_PROBES = 100
_START = 2**16  # of a line: enough for a sample's description and its first values


@dataclass(frozen=True)
class Turned:
    header: text.Row  # of the file
    probes: list[int]  # the columns of `header` that are probes
    header_line: int = 0

    @property
    def left_out(self) -> list[str]:
        """Columns that describe the samples, past the first."""
        return [name for name in self.header[1:] if name and not PROBE.fullmatch(name)]

    def lines(self, path: Path, separator: str) -> Iterator[tuple[int, str]]:
        """One for each sample, with its number and any line end."""
        every = (line for block in reader.text_blocks(path) for line in io.StringIO(block))
        for number, line in islice(enumerate(every, 1), self.header_line, None):
            start = split_line(line[:_START], separator) or [""]
            is_total = re.fullmatch(text.SUMMARY_ROW, start[0])
            if not (is_total or text.is_blank_or_comment(start) or text.is_note(start, separator)):
                yield number, line


def split_line(line: str, separator: str) -> text.Row:
    if '"' not in line and separator != " ":
        return line.removesuffix("\n").split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _heads_probes(header: text.Row, known: Collection[str]) -> bool:
    cpgs = list(islice(filter(CPG.fullmatch, header), 2))
    return len(cpgs) == 2 and cpgs[0].casefold() not in known


def _turned(header: text.Row, path: Path, line: int = 0) -> Turned:
    probes = [at for at, name in enumerate(header) if PROBE.fullmatch(name)]
    if probes[0] == 0:
        raise InputError(
            f"{path} has samples in rows, but no column of their ids before the probes. Add it."
        )
    return Turned(header, probes, line)


def _start(
    turned: Turned, columns: list[text.Row], known: Collection[str], path: Path
) -> list[text.Row]:
    """A header of sample ids, and the first probes. `columns` are the file's first."""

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
                f"{path} has samples in rows, and its columns {best + 1} and {at + 1} both fit the "
                "sheet's ids. Head the right one `sample`, or remove the other."
            )
    first = [at for at in turned.probes[:_FIRST_PROBES] if at < len(columns)]
    return [["", *ids], *([turned.header[at], *columns[at]] for at in first)]


def turned_frame(
    frame: Frame, path: Path, known: Collection[str]
) -> tuple[Turned, list[text.Row]] | None:
    if not _heads_probes(frame.names, known):
        return None
    turned = _turned(frame.names, path)
    first = frame.columns(range(min(turned.probes[0] + _FIRST_PROBES, len(frame.names))))
    columns = [list(map(text.tidy, as_text(column).to_pylist())) for column in first]
    return turned, _start(turned, columns, known, path)


def turned_text(
    lines: list[str], separator: str, path: Path, known: Collection[str]
) -> tuple[Turned, list[text.Row]] | None:
    """`lines` are the file's first. The samples' ids take a pass through all of it."""
    lines = ["" if line.startswith("# ") else line for line in lines]
    with_cpgs = [at for at, line in enumerate(lines) if re.search(r"\bcg\d", line[:_START])]
    below = [line for line in lines[max(with_cpgs, default=0) + 1 :] if line.strip()]
    if len(with_cpgs) != 1 or not below:
        return None
    header, first = text.split_rows([lines[with_cpgs[0]], below[0]], separator, path)
    if not _heads_probes(header, known):
        return None
    turned = _turned([""] * reader.lacks_corner(header, [first]) + header, path, with_cpgs[0] + 1)
    starts = (split_line(line[:_START], separator) for _, line in turned.lines(path, separator))
    rows = [row[: turned.probes[0] + _FIRST_PROBES] for row in islice(starts, MAX_SAMPLES + 1)]
    if len(rows) > MAX_SAMPLES:
        raise InputError(f"{path} has over {MAX_SAMPLES:,} samples in rows. Split it.")
    columns = [list(map(text.tidy, column)) for column in zip_longest(*rows, fillvalue="")]
    if len(columns) <= turned.probes[0]:
        return None
    return turned, _start(turned, columns, known, path)
