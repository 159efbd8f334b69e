from importlib import import_module

import pytest

from methvar.io.results import Results
from methvar.render.style import save_all
from methvar.workflow.report.page import render
from methvar.workflow.sections import FIGURES
from tests.workflow.report.study import NAMES, analyse


@pytest.fixture(scope="package")
def outdir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my results")
    analyse(folder, tmp_path_factory.mktemp("scratch"))
    for section, (name,) in NAMES.items():
        results, drawers = (
            Results(folder / section / name),
            import_module(f"methvar.analyses.{section}.figures"),
        )
        (results.folder / "figures").mkdir()
        save_all(results, {figure: getattr(drawers, figure) for figure in FIGURES[section]})
    (folder / "report.html").write_text(render(folder, NAMES, 1), encoding="utf-8")
    return folder
