"""An annotation's table and its columns, among a manifest's or GEO record's other sections."""

from dataclasses import dataclass
from pathlib import Path

from methvar.errors import InputError
from methvar.io import reader, text
from methvar.io.annotation import spellings
from methvar.io.text import key

_ASSAY, _CONTROLS = "[Assay]", "[Controls]"
_SOFT_BEGIN, _SOFT_END = "!platform_table_begin", "!platform_table_end"


@dataclass(frozen=True)
class AnnotationTable(reader.Table):
    is_manifest: bool = False  # Illumina's, in which a [Controls] section follows the probes

    def named(self, field: str) -> list[int]:
        """The columns that could hold a field, the likeliest first."""
        keys = [key(name) for name in self.header]
        return [keys.index(name) for name in spellings.FIELDS[field] if name in keys]

    def find(self, *fields: str) -> dict[str, int]:
        return {field: found[0] for field in fields if (found := self.named(field))}

    def probe_column(self) -> int | None:
        """The column of CpG ids, or else one headed so: `ID` and `Name` can head anything."""
        unnamed = [0] if not self.header[0] else []
        candidates = [*self.named("probe"), *range(len(self.header))]
        with_ids = [at for at in candidates if any(map(spellings.CPG_ID.match, self.cells(at)))]
        return next(iter(with_ids + self.named("probe") + unnamed), None)


def open_table(path: Path) -> AnnotationTable:
    """Reads only the file's start, so it is quick enough to run before any job."""
    first, end = 1, _CONTROLS
    # A file of controls alone may start with their section's heading.
    head = reader.first_lines(path, first, end, True) or reader.first_lines(path, largest=True)
    if "".join(head[:1]).startswith("^") or _SOFT_BEGIN in head:  # a GEO record
        first, end = reader.line_after(path, _SOFT_BEGIN, largest=True), _SOFT_END
        head = reader.first_lines(path, first, end, largest=True) if first else []
    lines = dict(enumerate(head, first))
    assay = next((at for at, line in lines.items() if line.lstrip('"').startswith(_ASSAY)), 0)
    separator, rows = reader.head_rows({at: lines[at] for at in lines if at > assay}, path)
    rows = {at: row for at, row in rows.items() if not _is_remark(row, lines[at])}
    header, first = _find_header(rows)
    body = [row for at, row in rows.items() if at >= first]
    if not body:
        raise InputError(f"{path} holds no table. Check that it is the right file, and whole.")
    header = reader.with_corner(header, body) if header else [""] * max(map(len, body))
    return AnnotationTable(path, separator, header, first, body, end, True, bool(assay))


def _is_remark(row: text.Row, line: str) -> bool:
    """UCSC writes its header as `#chrom`, so only a mark before a space makes a whole comment."""
    return text.is_blank_or_comment(row) or line.startswith(("# ", "##")) or text.is_summary(row)


def _find_header(rows: dict[int, text.Row]) -> tuple[text.Row, int]:
    """The row with the most known headings above the first probe, and where the data begin."""
    with_ids = [at for at, row in rows.items() if any(map(spellings.CPG_ID.match, row))]
    above = [at for at in rows if not with_ids or at < with_ids[0]]
    known = {at: sum(key(cell) in spellings.KNOWN for cell in rows[at]) for at in above}
    if any(known.values()):
        best = max(known, key=known.__getitem__)
        return rows[best], best + 1
    return [], with_ids[0] if with_ids else next(iter(rows), 0)
