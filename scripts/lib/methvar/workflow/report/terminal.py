"""The report's main findings as plain text."""

import textwrap
import unicodedata

from methvar.render.words import series
from methvar.workflow.report.parts import Part, simulated_sources

_WIDTH, _MOST_POINTS = 88, 4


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


def _analysis(part: Part) -> str:
    found = part.findings
    lines = [_wrapped(f"{part.results.name}: {found.title}")]
    lines += [_wrapped(text, "  ! ", "    ") for text in found.caveats]
    lines += [_wrapped(text, "  - ", "    ") for text in found.headline[:_MOST_POINTS]]
    lines += [_wrapped(text, "    ", "    ") for text in found.account]
    lines += [_wrapped(text, "  ! ", "    ") for text in found.cautions]
    if len(found.headline) > _MOST_POINTS:
        lines.append(f"    The report has {len(found.headline) - _MOST_POINTS} more.")
    return "\n".join(lines)


def summary(parts: list[Part]) -> str:
    paragraphs = list(map(_analysis, parts))
    if simulated := simulated_sources(parts):
        warning = f"Simulated data. No real tissue was measured for {series(simulated)}."
        paragraphs.insert(0, _wrapped(warning))
    return "\n\n".join(paragraphs) + "\n"
