"""Quotes that open no quoted cell. Left alone, they would swallow the cells and rows after them."""

import re
from collections import Counter
from pathlib import Path

from methvar.errors import InputError

_CLOSED = re.compile(r' *"(?:[^"\n]|"")*+"')  # within its line, as in `"a, b" c`


def with_stray_quotes_as_text(content: str, separator: str, path: Path) -> str:
    mark = re.escape(separator)
    end, inside = rf" *(?:{mark}|$)", r'(?:[^"]|""|(?<=\\)"(?![\t,;\n]))*+'  # R writes \"
    # Two ditto marks also enclose some text, but that starts and ends at the edge of a cell.
    quoted = rf'"(?!{end}){inside}"(?={end})|"{inside}(?<![ {mark}\n])"(?={end})'
    cells = re.compile(rf'(?<![^{mark}\n]) *+(?:(?P<quoted>{quoted})|"[^{mark}\n]*)', re.MULTILINE)
    counts = Counter(line.count(separator) for line in content.split("\n") if separator in line)
    usual = max(counts, key=counts.__getitem__, default=0)

    def mended(cell: re.Match[str]) -> str:
        if cell["quoted"] and separator not in cell[0]:
            return cell[0]
        if not cell["quoted"] and (separator == "\t" or cell[0].strip() == '"'):
            return '"' + cell[0].replace('"', '""') + '"'
        first, last = content.rfind("\n", 0, cell.start()) + 1, content.find("\n", cell.end())
        if not cell["quoted"]:
            is_sound = bool(_CLOSED.match(content, cell.start()))
        else:
            lines = filter(None, content[first:last].split("\n"))
            are_rows = all(line.count(separator) >= usual for line in lines)
            if "\n" in cell[0]:
                is_sound = separator != "\t" and not are_rows
            else:
                is_sound = separator != "\t" or content.count("\t", first, last) > usual
        if not is_sound:
            line = content.count("\n", 0, first) + 1
            raise InputError(
                f"{path}, line {line}: a cell starts with a quote that it does not close, which "
                "would hide the cells after it. Remove the quote."
            )
        return cell[0]

    content += "\n"
    return cells.sub(mended, content)[:-1] if '"' in content else content[:-1]
