"""Renders report.html: one page that needs no network."""

import re
from pathlib import Path

from markupsafe import Markup

from methvar.workflow.jobs import versions
from methvar.workflow.report.parts import Parts
from methvar.workflow.report.pictures import LARGEST_PAGE

_HEADING = re.compile(r'<h2 id="([^"]+)">(.*?)</h2>', re.DOTALL)


def _contents(details: list[Markup]) -> list[tuple[str, str]]:
    """Each heading's anchor, and its words before the colon."""
    return [
        (Markup(anchor).unescape(), Markup(title).striptags().partition(": ")[0])
        for anchor, title in _HEADING.findall("".join(details))
    ]


def render(
    outdir: Path, names: dict[str, list[str]], seed: int, largest: int = LARGEST_PAGE
) -> str:
    parts = Parts(outdir, names)
    details = parts.render("details")
    page = parts.environment.get_template("report.html").render(
        seed=seed,
        versions=versions(),
        simulated=parts.simulated,
        contents=_contents(details),
        findings=parts.render("findings"),
        details=details,
        methods=parts.render("methods", ["qc"]),
        references=parts.references,
    )
    return parts.pictures.embed(page, largest)
