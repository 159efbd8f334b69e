"""Quotes that open no quoted cell. Left alone, they would swallow the cells and rows after them."""

import re
from collections import Counter
from pathlib import Path

from methvar.errors import InputError
from methvar.io.text import HEAD_LINES

_CLOSED = re.compile(r' *"(?:[^"\n]|"")*+"')  # within its line, as in `"a, b" c`


def with_stray_quotes_as_text(content: str, separator: str, path: Path) -> str:
    if '"' not in content:
        return content
    content, mark = content + "\n", re.escape(separator)
    start, end = rf"(?<![^{mark}\n]) *+", rf" *(?:{mark}|$)"
    inside = r'(?:[^"]|""|(?<=\\)"(?![\t,;\n]))*+'  # R writes \"
    # Two ditto marks also enclose some text, but that starts and ends at the edge of a cell.
    quoted = rf'"(?!{end}){inside}"(?={end})|"{inside}(?<![ {mark}\n])"(?={end})'
    either = rf'"[^"\n]+"(?={end})'
    cells = re.compile(rf'{start}(?:(?P<quoted>{quoted})|(?P<either>{either})|"[^{mark}\n]*)', re.M)

    def separators(line: str) -> int:
        return re.sub(rf"{start}(?:{quoted})", "", line).count(separator)

    counts = Counter(filter(None, map(separators, content.split("\n")[:HEAD_LINES])))
    usual = max(counts, key=counts.__getitem__, default=0)

    def mended(cell: re.Match[str]) -> str:
        if separator not in cell[0] and (cell["quoted"] or cell["either"]):
            return cell[0]
        first = content.rfind("\n", 0, cell.start()) + 1
        lines = content[first : content.find("\n", cell.end())].split("\n")
        if cell["either"]:
            return cell[0] if separators(lines[0]) > usual else cell[0].replace('"', '"' * 4)
        if not cell["quoted"]:
            if separator == "\t" or cell[0].strip() == '"':
                return '"' + cell[0].replace('"', '""') + '"'
            is_sound = bool(_CLOSED.match(content, cell.start()))
        elif separator == "\t":
            is_sound = len(lines) == 1 and lines[0].count("\t") > usual
        else:
            is_sound = len(lines) == 1 or any(own.count(separator) < usual for own in lines if own)
        if not is_sound:
            line = content.count("\n", 0, first) + 1
            raise InputError(
                f"{path}, line {line}: a cell starts with a quote that it does not close, which "
                "would hide the cells after it. Remove the quote."
            )
        return cell[0]

    return cells.sub(mended, content)[:-1]
