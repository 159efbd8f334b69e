"""What a series matrix says before its values: the series, its samples and the first rows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path

from methvar.errors import InputError, listing
from methvar.io import reader, text

TABLE_BEGIN = "!series_matrix_table_begin"
TABLE_END = "!series_matrix_table_end"
FIRST_ROWS = 100
PLATFORMS = {
    "GPL8490": "27k",
    "GPL13534": "450k",
    "GPL16304": "450k",
    "GPL18809": "450k",
    "GPL21145": "epic",
    "GPL23976": "epic",
    "GPL33022": "epicv2",
}


@dataclass(frozen=True)
class Header:
    series: dict[str, list[str]]  # by field, without `!Series_`
    samples: dict[str, list[text.Row]]  # by field: a row for each line, a cell for each sample
    table_line: int  # of the table's begin marker
    first_rows: list[str]

    def first(self, field: str) -> str:
        """The first sample's value, or else the series'."""
        return (self.samples.get(field) or [self.series.get(field, [""])])[0][0]

    @property
    def ids(self) -> list[str]:
        return self.samples["geo_accession"][0]

    @property
    def gpl(self) -> str:
        return self.first("platform_id")

    @property
    def kind(self) -> str:
        return "; ".join(self.series.get("type", ["type not stated"]))

    @property
    def is_methylation(self) -> bool:
        """Submitters register Infinium chips under many GPL ids, so the probes count too."""
        if self.gpl in PLATFORMS:
            return True
        if self.first_rows:
            return any(re.match(r'"?(cg\d|ch\.)', row) for row in self.first_rows)
        stated = re.search(r"Methylation profiling by [\w ]*array", self.kind)
        return bool(stated) and self.first("type") not in ("RNA", "SRA")


def read_header(path: Path) -> Header:
    lines = reader.lines(path)
    records, table_line = _records(lines, path)
    series, samples = defaultdict(list), defaultdict(list)
    width = next((len(_cells(rest)) for key, rest in records if key == "!Sample_geo_accession"), 0)
    if not width:
        raise InputError(f"{path} is no GEO series matrix: it has no !Sample_geo_accession line.")
    for key, rest in records:
        owner, _, field = key.partition("_")
        if owner == "!Series":
            series[field].append(" ".join(_cells(rest)))
        elif owner == "!Sample":
            samples[field].append(_sample_cells(rest, width, f"{path}, {key}"))
    rows = takewhile(lambda line: TABLE_END not in line, filter(str.strip, lines))
    header = Header(dict(series), dict(samples), table_line, list(islice(rows, 1, FIRST_ROWS)))
    if len(set(header.ids)) < width or not all(re.fullmatch(r"GSM\d+", id_) for id_ in header.ids):
        raise InputError(
            f"{path}: !Sample_geo_accession must give each sample a GSM accession of its own, "
            f"not {listing(header.ids)}. Use the file as GEO serves it."
        )
    return header


def _records(lines: Iterator[str], path: Path) -> tuple[list[tuple[str, str]], int]:
    """Keys with their cells. A line break within a cell continues the record."""
    records: list[list[str]] = []
    for number, line in enumerate(lines, 1):
        if line.startswith(TABLE_BEGIN):
            parted = (" ".join(pieces).partition("\t") for pieces in records)
            return [(key.strip(), rest) for key, _, rest in parted], number
        if line.startswith(("!Series_", "!Sample_")):
            records.append([line])
        elif records and line:
            records[-1].append(line)
    raise reader.cut_short(path, TABLE_BEGIN)


def _cells(rest: str) -> text.Row:
    """GEO quotes every cell but escapes no quote within one, so a CSV reader would go astray."""
    return [text.tidy(re.sub(r'^"(.*)"$', r"\1", cell.strip())) for cell in rest.split("\t")]


def _sample_cells(rest: str, width: int, place: str) -> text.Row:
    cells = _cells(rest)
    if len(cells) > width and any(cells[width:]):  # tabs within cells
        cells = [text.tidy(cell) for cell in rest.strip()[1:-1].split('"\t"')]
    if len(cells) < width or any(cells[width:]):
        raise InputError(
            f"{place}: {len(cells)} cells for {width} samples. Use the file as GEO serves it."
        )
    return cells[:width]
