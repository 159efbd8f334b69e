"""Citations, and the list of exactly those works that a page cited."""

import re
from pathlib import Path

import yaml
from markupsafe import Markup

WORKS: dict[str, dict[str, str]] = yaml.safe_load(
    (Path(__file__).parent / "templates" / "references.yaml").read_text(encoding="utf-8")
)
_YEAR = re.compile(r" (\d{4})$")


def _anchor(citation: str) -> str:
    return "ref-" + re.sub(r"\W+", "-", citation.lower())


class References:
    def __init__(self) -> None:
        self._cited: set[str] = set()

    def cite(self, citation: str, in_sentence: bool = False) -> Markup:
        """A link to the list: Smyth 2004 or, as part of a sentence, Smyth (2004)."""
        self._cited.add(citation)
        words = _YEAR.sub(r" (\1)", citation) if in_sentence else citation
        return Markup('<a href="#{}">{}</a>').format(_anchor(citation), words)

    def listed(self) -> list[tuple[str, str]]:
        """The anchor and text of each work cited so far."""
        entries = []
        for citation in self._cited:
            work, year = WORKS[citation], _YEAR.search(citation)
            byline = f"{work['authors']} ({year[1]})" if year else None
            parts = filter(None, [byline, work["title"], work.get("source")])
            entries.append((_anchor(citation), ". ".join(parts) + "."))
        return sorted(entries, key=lambda entry: entry[1])
