"""The report's main findings as plain text."""

import textwrap
import unicodedata
from html.parser import HTMLParser
from pathlib import Path

from methvar.render.words import series
from methvar.workflow.report.parts import Parts

_WIDTH, _MOST_POINTS = 88, 4
_BLOCKS, _LEFT_TO_THE_PAGE = ("h3", "p", "li"), ("details", "table")


class _Visible(HTMLParser):
    """The heading and statements of one analysis's findings, without what is folded away."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.blocks: list[tuple[str, list[str]]] = []
        self._folded, self._in_block = 0, False
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._folded += tag in _LEFT_TO_THE_PAGE
        if tag in _BLOCKS and not self._folded:
            self.blocks.append((dict(attrs).get("class") or tag, []))
            self._in_block = True

    def handle_endtag(self, tag: str) -> None:
        self._folded -= tag in _LEFT_TO_THE_PAGE
        self._in_block &= tag not in _BLOCKS

    def handle_data(self, data: str) -> None:
        if self._in_block:
            self.blocks[-1][1].append(data)


def _wrapped(text: str, first: str = "", later: str = "") -> str:
    """Control characters could move the cursor, and format characters reverse the line."""
    printable = "".join(" " if unicodedata.category(x) in ("Cc", "Cf") else x for x in text)
    return textwrap.fill(
        " ".join(printable.split()),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_on_hyphens=False,
    )


def _analysis(html: str) -> str:
    lines, points = [], 0
    for kind, pieces in _Visible(html).blocks:
        text = "".join(pieces)
        if kind == "h3":
            lines.append(_wrapped(text))
        elif kind == "caution":
            lines.append(_wrapped(text, "  ! ", "    "))
        elif kind == "account":
            lines.append(_wrapped(text, "    ", "    "))
        elif kind != "aside":
            points += 1
            lines += [_wrapped(text, "  - ", "    ")] * (points <= _MOST_POINTS)
    if points > _MOST_POINTS:
        lines.append(f"    The report has {points - _MOST_POINTS} more.")
    return "\n".join(lines)


def summary(outdir: Path, names: dict[str, list[str]]) -> str:
    """`names` lists the analyses of each section."""
    parts = Parts(Path(outdir), names)
    paragraphs = [_analysis(html) for html in parts.render("findings")]
    if parts.simulated:
        warning = f"Simulated data. No real tissue was measured for {series(parts.simulated)}."
        paragraphs.insert(0, _wrapped(warning))
    return "\n\n".join(filter(None, paragraphs)) + "\n"
