"""No file that a spreadsheet may open starts a cell with a user's = + - or @."""

import csv
import re

import pandas as pd
import pytest
from xopen import xopen

from methvar.analyses.classifiers.model import save_model
from methvar.analyses.classifiers.predict import predict
from methvar.analyses.field_defects.regions import bed_text
from methvar.analyses.regions.tracks import write_tracks
from methvar.io.annotation.cells import chromosomes
from methvar.io.tables import read_table, write_table
from tests.analyses.classifiers.builders import LABELS, planted, trained
from tests.workflow.report.study import CONTROL, GENE, SET

pytestmark = pytest.mark.slow  # they share a study that is analysed and drawn

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)"]
NUMBER = r"-(inf|[\d.]+(e[-+]?\d+)?)"


def cells(path):
    with xopen(path, encoding="utf-8", newline="") as stream:
        return {cell for row in csv.reader(stream, delimiter="\t") for cell in row}


def formulas(found):
    return {cell for cell in found if re.match("[=+@-]", cell) and not re.fullmatch(NUMBER, cell)}


def test_the_tables_of_a_study(outdir):
    found = set().union(*map(cells, outdir.rglob("*.tsv*")))
    assert {f"'{name}" for name in (CONTROL, GENE, SET)} <= found
    assert not formulas(found)


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_every_kind_of_text_column(tmp_path, dtype):
    write_table(pd.DataFrame({"=x": pd.Series(FORMULAS, dtype=dtype)}), tmp_path / "table.tsv")
    assert not formulas(cells(tmp_path / "table.tsv"))
    assert list(read_table(tmp_path / "table.tsv")["=x"]) == FORMULAS


def test_bed_files(tmp_path):
    names = pd.Series(FORMULAS)
    places = {"chrom": chromosomes(names), "start": 1, "end": 9, "delta_beta": -0.2}
    (tmp_path / "outliers.bed").write_text(bed_text(pd.DataFrame({"sample": names, **places})))
    key = {"set": "mine", "approach": "brown", "method": "limma"}
    hits = pd.DataFrame({"name": names, "q": 0.01, "class": "", "significant": True} | places | key)
    write_tracks(hits, pd.DataFrame([key | {"permutations": 200}]), None, tmp_path)
    found = set().union(*map(cells, tmp_path.glob("*.bed")))
    assert {"hypo:=1+1", "mine:=1+1"} <= found
    assert not formulas(found)


def test_predictions_in_a_file_and_on_the_screen(tmp_path, capsys):
    betas = planted(LABELS)
    save_model(trained(tmp_path, betas).model(), tmp_path / "model")
    probes = pd.Index([f"cg{at}" for at in range(len(betas))], name="probe")
    pd.DataFrame(betas[:, :4], probes, FORMULAS).to_csv(tmp_path / "new.csv")
    for output in (tmp_path / "calls.tsv", None):
        predict(tmp_path / "model", tmp_path / "new.csv", False, output)
    assert capsys.readouterr().out == (tmp_path / "calls.tsv").read_text()
    assert {f"'{name}" for name in FORMULAS} <= cells(tmp_path / "calls.tsv")
    assert not formulas(cells(tmp_path / "calls.tsv"))
