"""Quotes that open no quoted cell. Left alone, they would swallow the cells and rows after them."""

import re
from collections import Counter
from pathlib import Path

from methvar.errors import InputError
from methvar.io.text import HEAD_LINES

_CLOSED = re.compile(r'"(?:[^"\n]|"")*+"')  # within its line, as in `"a, b" c`


def with_stray_quotes_as_text(content: str, separator: str, path: Path) -> str:
    if '"' not in content:
        return content
    content, mark = content + "\n", re.escape(separator)
    start, end = rf"(?<![^{mark}\n]) *+", rf"(?= *[{mark}\n])"
    opening, rest = re.compile(f'{start}"'), re.compile(rf"[^{mark}\n]*")
    quoted = re.compile(rf'"(?:[^"]|"")*+"{end}|(?P<by_r>"(?:\\"|[^"])*+"){end}')  # R writes \"
    surely_quoted = re.compile(rf'{start}"(?!{end})(?:[^"]|"")*+"{end}')

    def separators(line: str) -> int:
        return surely_quoted.sub("x", line + "\n").count(separator)

    counts = Counter(filter(None, map(separators, content.split("\n")[:HEAD_LINES])))
    usual = max(counts, key=counts.__getitem__, default=0)

    def hides_cells(cell: re.Match[str], is_ditto: bool) -> bool:
        """Whether its lines make whole rows with the quotes taken as text."""
        if separator not in cell[0]:
            return False
        first = content.rfind("\n", 0, cell.start()) + 1
        last = content.find("\n", cell.end())
        around = f"{content[first : cell.start()]}x{content[cell.end() : last]}\n"
        around = surely_quoted.sub("x", around)
        # Sentences have a space after each comma, and the row around them has none.
        spaced = f"{separator} "
        is_prose = separator in ",;" and cell[0].count(separator) == cell[0].count(spaced)
        if is_prose and not is_ditto and separator in around and spaced not in around:
            return False
        lines = list(filter(None, content[first:last].split("\n")))
        ends_at_ditto = cell[0][:-1].rstrip(" ").endswith(separator)
        between_dittos = is_ditto and ends_at_ditto
        if len(lines) > 1:
            are_rows = all(line.count(separator) >= usual for line in lines)
            return are_rows or between_dittos or separator == "\t"
        if between_dittos:
            return separators(lines[0]) <= usual
        return (separator == "\t" or ends_at_ditto) and lines[0].count(separator) <= usual

    pieces, done = [], 0
    while found := opening.search(content, done):
        at = found.end() - 1
        cell, bare = quoted.match(content, at), rest.match(content, at)
        assert bare
        is_ditto = bare[0].strip() == '"'
        if cell and not hides_cells(cell, is_ditto):
            kept, mended = cell, cell[0].replace('\\"', '""') if cell["by_r"] else cell[0]
        elif is_ditto or (separator == "\t" and not cell):
            kept, mended = bare, '"' + bare[0].replace('"', '""') + '"'
        elif not cell and (closed := _CLOSED.match(content, at)):
            kept, mended = closed, closed[0]
        else:
            line = content.count("\n", 0, at) + 1
            raise InputError(
                f"{path}, line {line}: a cell starts with a quote that it does not close, which "
                "would hide the cells after it. Remove the quote. If one cell does hold several "
                "lines or cells, save the table as xlsx."
            )
        pieces += [content[done:at], mended]
        done = kept.end()
    return "".join(pieces) + content[done:-1]
