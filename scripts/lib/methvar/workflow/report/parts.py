"""Renders each analysis's part of the report from its section's templates."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from methvar.io.results import Results
from methvar.render import words
from methvar.render.references import References
from methvar.workflow.report.pictures import Pictures
from methvar.workflow.sections import figure_file
from methvar.workflow.sources import PACKAGE

_FILTERS = (
    words.count,
    words.file_name,
    words.number,
    words.p_value,
    words.percent,
    words.plural,
    words.series,
)


class Parts:
    def __init__(self, outdir: Path, names: dict[str, list[str]]) -> None:
        self.sections = {key: [Results(outdir / key / x) for x in names[key]] for key in names}
        self.pictures, self.references = Pictures(outdir), References()
        self.environment = Environment(
            loader=FileSystemLoader(
                [
                    Path(__file__).parent / "templates",
                    PACKAGE / "render" / "templates",
                    PACKAGE / "analyses",
                ]
            ),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.environment.filters |= {function.__name__: function for function in _FILTERS}
        self.environment.globals |= {
            "sections": self.sections,
            "cite": self.references.cite,
            "picture": self._picture,
        }

    def _picture(self, results: Results, figure: str) -> Markup:
        return self.pictures.attributes(figure_file(results.folder, figure, "png"))

    @property
    def simulated(self) -> list[str]:
        """The sources of data that are not real."""
        sources = (x for key in ("qc", "methylight") for x in self.sections.get(key, []))
        return [results.name for results in sources if results.facts["simulated"]]

    def render(self, part: str, order: Iterable[str] = ()) -> list[Markup]:
        """`part` is findings, details or methods; `order` names the sections that go first."""
        rendered = []
        for section in dict.fromkeys([*order, *self.sections]):
            for results in self.sections.get(section, []):
                template = self.environment.get_template(f"{section}/templates/{part}.html")
                say = import_module(f"methvar.analyses.{section}.text")
                is_last = results is self.sections[section][-1]
                rendered.append(Markup(template.render(results=results, say=say, is_last=is_last)))
        return rendered
