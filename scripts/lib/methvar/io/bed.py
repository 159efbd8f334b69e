"""Genomic intervals, and which probes lie in them."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from methvar.errors import InputError, listing
from methvar.io import reader, text
from methvar.io.annotation import cells, genome, lists, spellings
from methvar.io.annotation.align import listed
from methvar.io.numbers import as_number, whole_numbers
from methvar.io.probe_places import ProbePlaces
from methvar.io.text import present, refuse
from methvar.stats.arrays import Array

_REMARK = (
    rf'[\s,;"]*$|"?({"|".join(text.COMMENT_MARKS)}|track\b|browser\b|{text.SENTENCE}|'
    rf"{text.SUMMARY_ROW}\b)"
)
_CHROMOSOME = r"(?i)chr(?!om)\w+|\d+|[XYM]|MT"


def _is_numbered(rows: list[text.Row]) -> bool:
    """Whether row numbers, as R and pandas write them, or UCSC's bins precede the chromosomes."""
    rows = [row for row in rows if len(row) > 3 and row[0].isdecimal()]
    places = [(row[1], as_number(row[2]), as_number(row[3])) for row in rows]
    if not rows or any(start is None or end is None or start > end for _, start, end in places):
        return False
    if any(re.fullmatch(r"(?i)chr\w+|[XY]", chrom) for chrom, _, _ in places):
        return True
    is_counted = len({row[0] for row in rows}) == len(rows) > 1
    return is_counted and all(re.fullmatch(r"[1-9]\d?", chrom) for chrom, _, _ in places)


def _first_interval(head: list[str], path: Path) -> tuple[int, str, bool] | None:
    """The first interval's line, below any titles or header; the separator; `_is_numbered`."""
    lines = {at: line for at, line in enumerate(head, 1) if not re.match(_REMARK, line)}
    separator, rows = reader.head_rows(lines, path)
    if any(spellings.CPG_ID.match(cell) for row in rows.values() for cell in row[:3]):
        return None
    rows = {at: row for at, row in rows.items() if not text.is_placeholder_header(row)}
    numbered = _is_numbered(list(rows.values()))
    for at, whole in rows.items():
        row = whole[numbered:]
        numbers = [bool(re.match(r"-?\d", cell)) for cell in row[1:3]]
        if numbers == [True, True] or (any(numbers) and re.fullmatch(_CHROMOSOME, row[0])):
            return at, separator, numbered
    return None


def _intervals(lines: pd.Series, separator: str, path: Path, named: bool) -> pd.DataFrame:
    lines = lines[~lines.str.match(_REMARK)].str.strip()
    gap = r"[ \t]+" if separator in " \t" else f" *[{separator}] *"
    cell = r'"[^"]*"|' + (r"[^ \t]+" if separator in " \t" else f"[^{separator}]+")
    pattern = "^" + gap.join(f"(?P<{name}>{cell})" for name in ("chrom", "start", "end"))
    # Between tabs, a name may hold spaces.
    word = {" ": r"[^ \t]+", "\t": r"[^\t]*"}.get(separator, f"[^{separator}]*")
    before = r" *\t" if separator == "\t" else gap
    pattern += f'(?:{before}(?P<name>"[^"]*"|{word}))?'
    fields = pc.extract_regex(pa.array(lines, pa.string()), pattern)
    row = {
        name: pd.Series(pc.struct_field(fields, name), lines.index, dtype="str").str.strip('" ')
        for name in ("chrom", "start", "end", "name")
    }
    bed = pd.DataFrame({"chrom": cells.chromosomes(row["chrom"])})
    for name in ("start", "end"):
        bed[name] = whole_numbers(row[name], path, f"an interval's {name}")
    complaint = "is not an interval. A BED row begins with a chromosome, a start and an end."
    refuse(lines, bed.isna().any(axis=1), path, complaint)
    refuse(lines, bed["end"] < bed["start"], path, "ends before it starts. Correct the row.")
    if named:
        bed["name"] = present(row["name"])
    return bed.astype({"start": "int64", "end": "int64"})


def read_bed(path: Path, build: str | None, named: bool = False) -> pd.DataFrame:
    """chrom (`chr1`), start (zero-based) and end, checked against `build` if one is given.

    With `named`, also the fourth column as `name`, missing where a row has none.
    """
    head = reader.first_lines(path)
    found = _first_interval(head, path)
    if found is None:
        raise InputError(
            f"{path} holds no intervals. A BED row begins with a chromosome, a start and an end."
        )
    first, separator, numbered = found
    if build:
        tracks = [line for line in head if line.startswith("track")]
        for words in [path.name, *tracks]:
            database = re.search(r"\bdb=\S+", words)
            stated = genome.build_in(database.group() if database else words)
            genome.require_build(stated, build, path, "the probes are in")
    parts = []
    for line, block in reader.numbered_blocks(path, first):
        if line > reader.MAX_ROWS:
            raise InputError(
                f"{path} has over {reader.MAX_ROWS:,} rows. Merge or filter its intervals."
            )
        lines = pd.Series(block.split("\n"), dtype="str")
        lines.index += line
        if numbered:
            lines = lines.str.replace(rf'^ *"?\d+"? *[{separator}]', "", regex=True)
        parts.append(_intervals(lines, separator, path, named))
    bed = pd.concat(parts, ignore_index=True)
    if build:
        genome.require_within(bed["chrom"], bed["end"], build, path)
    return bed


def holds_intervals(path: Path) -> bool:
    return _first_interval(reader.first_lines(path), path) is not None


def intervals_for(path: Path, probes: pd.DataFrame, build: str | None) -> pd.DataFrame:
    """A BED file with names, refused if these probes could not lie in it."""
    if "pos" not in probes:
        raise InputError(
            f"{path} holds intervals, but the probes have no positions. Set `platform`, or give "
            "them as `annotation: probes`."
        )
    bed = read_bed(path, build, named=True)
    names = pd.Index(bed["chrom"].unique())
    if not names.isin([*genome.CHROMOSOMES, *probes["chrom"].unique()]).any():
        raise InputError(
            f"{path} names the chromosomes {listing(names, most=3)}, and no probe is on them. "
            "Write them as chr1 or 1."
        )
    return bed


def probes_by_interval(bed: pd.DataFrame, probes: pd.DataFrame) -> tuple[Array, Array]:
    """How many probes each interval holds, and their rows: interval by interval, by position."""
    places = ProbePlaces(probes[["chrom", "pos"]].reset_index(drop=True))
    return places.inside(bed.assign(start=bed["start"] + 1))


def probes_in_sites(path: Path, table: pd.DataFrame, build: str | None) -> Array:
    """For each row of an `aligned` table, whether a BED file or a list of probes has its C."""
    if not holds_intervals(path):
        ids = lists.read_list(path)
        lists.require_match(ids, table.index, path)
        return listed(table.index, ids)
    _, inside = probes_by_interval(intervals_for(path, table, build), table)
    return np.bincount(inside, minlength=len(table)) > 0
