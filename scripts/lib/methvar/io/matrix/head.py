"""The start of a matrix file's table, past whatever GEO or GenomeStudio put before it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from methvar.errors import InputError, listing
from methvar.io import reader, text
from methvar.io.cells import MAX_SAMPLES
from methvar.io.geo.header import TABLE_END, read_header
from methvar.io.matrix.headings import Column
from methvar.io.matrix.turned import Turned, turned_frame, turned_text

TURN_IT = (
    "With samples in rows, head the columns with probe ids such as cg00000029, or transpose it."
)
_PROFILE = "[Sample Methylation Profile]"
_USE_GEO = "Name the series with `geo`, or give its series matrix or a supplementary matrix."
_NOT_MATRICES = {
    r"\^PLATFORM\b": "a GEO platform record (SOFT), which describes a chip and holds no values",
    r"\^(SAMPLE|SERIES|DATABASE)\b": "a GEO SOFT record, which describes samples and is no matrix",
    r"<\?xml[^>]*>\s*<MINiML": "a GEO MINiML record, which describes samples and is no matrix",
    r"(?i)<(!doctype )?html": "an HTML page, as a failed download leaves it",
}


@dataclass(frozen=True)
class MatrixTable(reader.Table):
    """With samples in rows, `header` and `sample` are transposed and `turned` is the file's own."""

    turned: Turned | None = None
    probe_column: int = 0
    headings: dict[int, Column] = field(default_factory=dict)


def read_head(path: Path, known: Collection[str] = ()) -> MatrixTable:
    """The header is still among the rows. `known` has the samples' names, in lower case."""
    if frame := reader.open_frame(path):
        if turned := turned_frame(frame, path, known):
            return MatrixTable(path, "\t", [], 1, turned.transposed, turned=turned)
        if len(frame.names) > MAX_SAMPLES:
            raise InputError(f"{path} has over {MAX_SAMPLES:,} columns. {TURN_IT}")
    lines = reader.first_lines(path)
    first, end = _section(path, "\n".join(lines[:20]).lstrip())
    if end:
        lines = reader.first_lines(path, first, end)
    separator = text.find_separator(lines)
    if not end and (turned := turned_text(lines, separator, path, known)):
        return MatrixTable(path, separator, [], 1, turned.transposed, turned=turned)
    rows = [text.split_rows([line], separator, path)[0] for line in lines]
    return MatrixTable(path, separator, [], first, rows, end)


def _section(path: Path, opening: str) -> tuple[int, str]:
    """The table's first line, and what the line after it starts with, if there is to be one."""
    for pattern, what in _NOT_MATRICES.items():
        if re.match(pattern, opening):
            raise InputError(f"{path} is {what}. {_USE_GEO}")
    if opening.startswith("!Series_"):
        return _series_table_line(path) + 1, TABLE_END
    if not opening.startswith("[Header]"):
        return 1, ""
    if first := reader.line_after(path, _PROFILE):
        return first, "["
    raise InputError(
        f"{path} has Illumina's [Header] but no {_PROFILE} section. A sample sheet belongs under "
        "`samples`; a GenomeStudio report must be exported with that table."
    )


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
