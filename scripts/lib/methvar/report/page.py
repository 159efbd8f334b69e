"""Renders report.html: one page that needs no network and no other file."""

import base64
from importlib import import_module
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from methvar.io.results import Results
from methvar.jobs import versions
from methvar.report import words
from methvar.sections import figure_file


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
    environment.globals["embedded"] = _embedded
    sections = {key: [Results(outdir / key / name) for name in names[key]] for key in names}
    sources = [*sections["qc"], *sections["methylight"]]
    return environment.get_template("report.html").render(
        seed=seed,
        sections=sections,
        sentences={key: import_module(f"methvar.report.{key}") for key in names},
        versions=versions(),
        simulated=[results.name for results in sources if results.facts["simulated"]],
    )
