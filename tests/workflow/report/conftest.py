import pytest

from methvar.render.style import save_all
from methvar.workflow.features import FEATURES
from methvar.workflow.report.page import render
from methvar.workflow.report.parts import read_parts
from tests.workflow.report.study import NAMES, analyse


@pytest.fixture(scope="package")
def outdir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my results")
    analyse(folder, tmp_path_factory.mktemp("scratch"))
    for section, (name,) in NAMES.items():
        feature = FEATURES[section]
        save_all(feature.results(folder / section / name), feature.figures)
    (folder / "report.html").write_text(
        render(folder, read_parts(folder, NAMES), 1), encoding="utf-8"
    )
    return folder
