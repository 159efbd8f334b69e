"""The report's main findings as plain text."""

from methvar.render.plain import paragraph, wrapped
from methvar.render.words import series
from methvar.workflow.report.parts import Part, simulated_sources


def summary(parts: list[Part]) -> str:
    paragraphs = [paragraph(part.results.name, part.findings) for part in parts]
    if simulated := simulated_sources(parts):
        warning = f"Simulated data. No real tissue was measured for {series(simulated)}."
        paragraphs.insert(0, wrapped(warning))
    return "\n\n".join(paragraphs) + "\n"
