"""What follows an analysis's tables at once: its findings in the terminal, and its figures."""

from typing import Any

from methvar.io.results import Results
from methvar.io.tables import read_json
from methvar.progress import logger
from methvar.render.findings import Findings
from methvar.render.plain import paragraph
from methvar.workflow.reruns.earlier import Earlier


def tell_findings(results: Results, findings: Findings) -> None:
    """The run's end prints only the paragraphs that it finds in no log."""
    found = paragraph(results.name, findings)
    logger.info("findings%s\n\n%s\n", " in simulated data" * results.facts["simulated"], found)


def restore_figures(snakemake: Any, results: Results) -> bool:
    """Takes from `results` who was left out, so that no figure can come to depend on that."""
    earlier = Earlier(snakemake)
    files = [file for file in snakemake.input if file.endswith(".json")]
    results.facts = _without_left_out(results.facts)

    def is_same() -> bool:
        pairs = ((read_json(earlier.path(file)), read_json(file)) for file in files)
        return all(_without_left_out(old) == _without_left_out(new) for old, new in pairs)

    return earlier.restore(files, is_same)


def _without_left_out(facts: dict[str, Any]) -> dict[str, Any]:
    return {key: facts[key] for key in facts if key not in ("account", "samples_left_out")}
