"""The published studies against a loopback mirror of simulated stand-ins.

tests/on_request/studies.py takes all five to their reports.
"""

from dataclasses import replace

import pandas as pd
import pytest

from methvar.config.study import load_study
from methvar.errors import InputError, explain
from tests.geo_mirror import Mirror
from tests.stand_in_platforms import promoter_chip
from tests.stand_in_series import SERIES, write_stand_in
from tests.studies import (
    FILLED_IN,
    STUDIES,
    checked_figures,
    run_study,
    study_config,
    write_mirror,
)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    root = tmp_path_factory.mktemp("stand_ins") / "mirror"
    write_mirror(root, SERIES, measured=False)
    with Mirror(root) as mirror:
        yield mirror


@pytest.fixture
def mirror(served, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    served.requests.clear()
    return served


def refusal(config):
    with pytest.raises(InputError) as caught:
        load_study(config)
    return explain(caught.value)


def assert_only_metadata_read(mirror, folder):
    """A matrix or table of signals is opened for its first rows, which are kept under .start."""
    metadata = ("_series_matrix.txt.gz", "/matrix/", "/filelist.txt", "_non_normalized.txt.gz")
    assert mirror.requests
    assert all(request.path.endswith(metadata) for request in mirror.requests)
    assert not [file for file in folder.rglob("*.gz") if file.is_file()]


def test_each_study_describes_itself_and_has_its_own_folder(mirror):
    assert {file.stem for file in STUDIES.iterdir()} == set(SERIES)
    for name in SERIES:
        assert (STUDIES / f"{name}.yaml").read_text().startswith(f"# {name.capitalize()}: ")
        assert study_config(name, mirror)["outdir"] == f"results/{name}"


@pytest.mark.parametrize("name", SERIES)
def test_a_dry_run_plans_the_report(name, mirror, tmp_path):
    status, output = run_study(tmp_path, study_config(name, mirror), "--dry-run")
    assert status == 0, output
    assert "published" in output
    assert "report" in output


@pytest.mark.parametrize("name", FILLED_IN)
def test_unknown_labels_stop_with_every_line_to_fill_in(name, mirror, tmp_path):
    message = refusal(study_config(name, mirror, filled_in=False))
    assert message.count("it is not known how") == len(FILLED_IN[name])
    for line in FILLED_IN[name]:
        assert f"  {line}\n" in message
    # Only the two groups of 24 in GSE37020 and those of the ageing study could be swapped.
    assert message.count("cannot tell which level") == (name != "breast")
    assert_only_metadata_read(mirror, tmp_path)


@pytest.mark.parametrize(
    ("name", "cohort", "groups", "said"),
    [
        ("cervix", "tumours", {"normal": 1, "cancer": 0}, "normal: found 48, expected 15"),
        ("breast", "in_situ", {"adjacent": "Normal", "dcis": "DCIS"}, "'Adjacent-Normal'"),
        ("ageing", "blood", {"old": "simulated adult blood"}, "found 0, expected 19 to 21"),
        ("ovary", "gse226823", {"CCC": "ENOC", "EC": "CCOC", "HGSC": "HGSC"}, 'CCC: "CCOC"'),
    ],
)
def test_a_wrong_label_stops_before_any_download(name, cohort, groups, said, mirror, tmp_path):
    config = study_config(name, mirror)
    labels = config["cohorts"][cohort]["labels"]
    labels[next(iter(labels))] = groups
    message = refusal(config)
    assert message.startswith(f"methvar: cohorts.{cohort}: ")
    assert said in message
    assert_only_metadata_read(mirror, tmp_path)


def test_the_command_stops_at_unknown_labels(mirror, tmp_path):
    status, output = run_study(tmp_path, study_config("cervix", mirror, filled_in=False))
    assert status != 0
    assert "3 things to fix" in output
    assert "Traceback" not in output
    assert_only_metadata_read(mirror, tmp_path)


def test_an_empty_matrix_is_reported_along_with_the_labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    series = replace(SERIES["ageing"]["GSE30870"], has_betas=False)
    write_stand_in(tmp_path / "mirror" / "geo", "GSE30870", series, promoter_chip())
    with Mirror(tmp_path / "mirror") as own:
        message = refusal(study_config("ageing", own, filled_in=False))
    assert FILLED_IN["ageing"][0] in message
    assert "has an empty table" in message


def test_lacking_columns_are_judged_from_the_series_and_a_users_sheet(mirror, tmp_path):
    def lacking(config):
        figures = load_study(config)["published"]["field_defects"]["figures"]
        return [figure["lacking"] for figure in figures if "lacking" in figure]

    config = study_config("breast", mirror)
    assert len(lacking(config)) == 4
    titles = [f"GSE69914_s{at}" for at in range(407)]
    sheet = pd.DataFrame({"id": titles, "woman": range(407), "her2": "0"})
    sheet.to_csv(tmp_path / "own.csv", index=False)
    config["cohorts"]["erlangen"] |= {"samples": "own.csv", "patient": "woman"}
    assert lacking(config) == [
        "GSE69914 has no column named 'size'.",
        "GSE69914 has no column named 'follow_up' or 'died'.",
    ]


def test_the_ageing_study_reports_its_own_tables_beside_the_paper(mirror, tmp_path):
    config = study_config("ageing", mirror)
    status, output = run_study(tmp_path, config)
    assert status == 0, output
    figures = checked_figures(tmp_path, "ageing", config)
    hits = pd.read_csv(tmp_path / "results/ageing/comparisons/age/hits.tsv", sep="\t")
    variable, shifted = (set(hits.probe[hits.method == m]) for m in ("diffvar", "limma"))
    assert figures["CpGs that differ in variability"] == len(variable) > 0
    assert figures["CpGs that differ in both"] == len(variable & shifted) > 0
