"""Renders report.html: one page that needs no network and no other file."""

import base64
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from methvar.figures.names import figure_file
from methvar.io.results import Results
from methvar.report import findings, qc_findings, words


def _embedded(results: Results, figure: str) -> str:
    content = figure_file(results.folder, figure, "png").read_bytes()
    return "data:image/png;base64," + base64.b64encode(content).decode()


def render(outdir: Path, names: dict[str, list[str]], seed: int) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (
        words.count,
        words.file_name,
        words.number,
        words.p_value,
        words.percent,
        words.plural,
        words.series,
    )
    environment.filters |= {function.__name__: function for function in filters}
    environment.globals |= {"embedded": _embedded, "findings": findings, "qc": qc_findings}
    cohorts = [Results(outdir / "qc" / name) for name in names["cohorts"]]
    return environment.get_template("report.html").render(
        seed=seed,
        cohorts=cohorts,
        simulated=[results.name for results in cohorts if results.facts["simulated"]],
        comparisons=[Results(outdir / "comparisons" / name) for name in names["comparisons"]],
        progressions=[Results(outdir / "progression" / name) for name in names["progression"]],
    )
