"""The start of a matrix file's table, past whatever GEO or GenomeStudio put before it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from typing import Literal

from methvar.errors import InputError, listing
from methvar.io import reader, text
from methvar.io.cells import MAX_SAMPLES
from methvar.io.geo.header import TABLE_END, read_header
from methvar.io.matrix.turned import Turned, turned_frame, turned_text

Form = Literal["plain", "series matrix", "GenomeStudio report", "folder"]

TABLE_ENDS: dict[Form, str] = {"series matrix": TABLE_END, "GenomeStudio report": "["}
TURN_IT = (
    "With samples in rows, head the columns with probe ids such as cg00000029, or transpose it."
)
_PROFILE = "[Sample Methylation Profile]"
_MOST_CHARACTERS = 2**22
_USE_GEO = "Name the series with `geo`, or give its series matrix or a supplementary matrix."
_NOT_MATRICES = {
    r"\^PLATFORM\b": "a GEO platform record (SOFT), which describes a chip and holds no values",
    r"\^(SAMPLE|SERIES|DATABASE)\b": "a GEO SOFT record, which describes samples and is no matrix",
    r"<\?xml[^>]*>\s*<MINiML": "a GEO MINiML record, which describes samples and is no matrix",
    r"(?i)<(!doctype )?html": "an HTML page, as a failed download leaves it",
}


@dataclass(frozen=True)
class Head:
    form: Form
    skipped: int  # lines before `rows`
    separator: str
    rows: list[text.Row]
    turned: Turned | None = None  # if the file has samples in rows, which `rows` has not


def read_head(path: Path, known: Collection[str] = ()) -> Head:
    """`known` has the samples' names, in lower case."""
    if frame := reader.open_frame(path):
        if found := turned_frame(frame, path, known):
            return Head("plain", 0, "\t", found[1], found[0])
        if len(frame.names) > MAX_SAMPLES:
            raise InputError(f"{path} has over {MAX_SAMPLES:,} columns. {TURN_IT}")
    lines = _first_lines(reader.lines(path))
    form, skipped = _form(path, "\n".join(lines[:20]).lstrip())
    if form != "plain":
        table = islice(reader.lines(path), skipped, None)
        lines = _first_lines(takewhile(lambda line: not line.startswith(TABLE_ENDS[form]), table))
    separator = text.find_separator(lines)
    if form == "plain" and (found := turned_text(lines, separator, path, known)):
        return Head(form, 0, separator, found[1], found[0])
    rows = [text.split_rows([line], separator, path)[0] for line in lines]
    return Head(form, skipped, separator, rows)


def _first_lines(lines: Iterator[str]) -> list[str]:
    taken, size = [], 0
    for line in islice(lines, text.HEAD_LINES):
        taken.append(line)
        size += len(line)
        if size > _MOST_CHARACTERS and len(taken) > 5:
            break
    return taken


def _form(path: Path, opening: str) -> tuple[Form, int]:
    for pattern, what in _NOT_MATRICES.items():
        if re.match(pattern, opening):
            raise InputError(f"{path} is {what}. {_USE_GEO}")
    if opening.startswith("!Series_"):
        return "series matrix", _series_table_line(path)
    if opening.startswith("[Header]"):
        return "GenomeStudio report", _profile_line(path)
    return "plain", 0


def _series_table_line(path: Path) -> int:
    header = read_header(path)
    if not header.is_methylation:
        raise InputError(
            f"{path} is not from a methylation array: it is '{header.kind}' on {header.gpl}. "
            "Check the accession."
        )
    if not header.first_rows:
        files = (link.rpartition("/")[2] for link in header.series.get("supplementary_file", []))
        raise InputError(
            f"{path} is a series matrix with an empty table. Name the series with `geo`, and with "
            f"`geo_file` one of its supplementary files: {listing(files, most=30)}."
        )
    return header.table_line


def _profile_line(path: Path) -> int:
    for number, line in enumerate(reader.lines(path), 1):
        if line.startswith(_PROFILE):
            return number
    raise InputError(
        f"{path} has Illumina's [Header] but no {_PROFILE} section. A sample sheet belongs under "
        "`samples`; a GenomeStudio report must be exported with that table."
    )
