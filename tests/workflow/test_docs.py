"""The docs' commands are run, their configs fit the schema, and their links hold."""

import re
import shlex
import subprocess
import sys
from importlib import import_module

import pandas as pd
import pytest
import yaml

from methvar.analyses.classifiers.model import save_model
from methvar.cli.main import main
from methvar.cohort.simulated import SimulatedCohort
from methvar.workflow.study.schema import schema, with_defaults
from tests.analyses.classifiers.test_classifier import LABELS, planted, trained
from tests.cli.test_init import BETAS, IDS, STAGES
from tests.geo_mirror import Mirror, write_series
from tests.shared import ROOT
from tests.workflow.test_runs import run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs" / "tutorial.md"
# These install software or need root. The named script in tests/on_request runs them.
ON_REQUEST = {
    "pip install": "install.sh",
    "--profile slurm": "slurm.sh",
    "--sdm conda": "conda.sh",
}


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(*pages):
    lines = (
        x for page in pages for b in blocks(page, "sh") for x in b.replace("\\\n", "").splitlines()
    )
    return list(dict.fromkeys(shlex.join(shlex.split(line, comments=True)) for line in lines))


def quoted(start):
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    return sorted(set(re.findall(rf"(?m)(?:`|^){start} ([^`\n#]+)", text)))


def in_process(command, monkeypatch, *more):
    monkeypatch.setattr(sys, "argv", [*shlex.split(command), *more])
    main()


def test_the_tutorial_leads_to_a_report(tmp_path, monkeypatch):
    cohort = SimulatedCohort(500, 15, 15, seed=1)
    pd.concat(cohort.beta_chunks()).to_csv(tmp_path / "betas.tsv.gz", sep="\t", index=False)
    cohort.sheet.to_csv(tmp_path / "samples.tsv", sep="\t")
    monkeypatch.chdir(tmp_path)
    start, *runs = commands(TUTORIAL)
    in_process(start, monkeypatch)
    with (tmp_path / "study.yaml").open("a") as study:
        study.writelines(blocks(TUTORIAL, "yaml"))
    outputs = [run(tmp_path, *shlex.split(command)[2:]) for command in runs]
    assert [status for status, _ in outputs] == [0, 0], outputs
    findings = (tmp_path / "results" / "findings.txt").read_text(encoding="utf-8")
    assert f"{findings.rstrip()}\n\nThe report is results/report.html" in outputs[0][1]
    assert "Nothing to be done" in outputs[1][1]
    assert (tmp_path / "results" / "field_defects" / "main" / "scores.tsv").exists()


@pytest.mark.parametrize("command", [x for x in commands(*PAGES) if x not in commands(TUTORIAL)])
def test_every_other_command_runs(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if marks := [mark for mark in ON_REQUEST if mark in command]:
        assert marks[0] in (ROOT / "tests" / "on_request" / ON_REQUEST[marks[0]]).read_text()
    elif accession := re.match(r"methvar (?:geo|init) (GSE\d+)", command):
        write_series(tmp_path / "geo", accession[1], BETAS, pd.DataFrame({"status": STAGES}, IDS))
        with Mirror(tmp_path / "geo") as mirror:
            in_process(command, monkeypatch, "--geo-url", mirror.url)
        assert f"geo: {accession[1]}" in capsys.readouterr().out
    elif command.startswith("methvar init --study"):
        in_process(command, monkeypatch)
        assert with_defaults(yaml.safe_load(next(tmp_path.glob("*.yaml")).read_text()))
    elif command.startswith("methvar predict"):
        model, matrix, _, output = (tmp_path / word for word in shlex.split(command)[2:])
        model.parent.mkdir(parents=True)
        save_model(trained(tmp_path, betas := planted(LABELS)).model(), model)
        pd.DataFrame(betas).rename("cg{}".format).add_prefix("s").to_csv(matrix, sep="\t")
        in_process(command, monkeypatch)
        assert len(pd.read_csv(output, sep="\t")) == len(LABELS)
    else:
        assert command.startswith(("make ", "python -m benchmarks.")), "no test runs this"


@pytest.mark.parametrize("target", quoted("make"))
def test_make_knows_the_target(target):
    """Running it here would run these tests again."""
    dry_run = ["make", "--dry-run", target.strip()]
    assert subprocess.run(dry_run, cwd=ROOT, capture_output=True).returncode == 0


@pytest.mark.parametrize("module", sorted({x.split()[0] for x in quoted("python -m")}))
def test_each_benchmark_still_fits_the_package(module):
    """They take minutes, so they are only loaded."""
    assert callable(import_module(module).main)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_configs_fit_the_schema_and_links_and_tests_exist(page):
    for config in map(yaml.safe_load, blocks(page, "yaml")):
        if set(config) & set(schema()["properties"]):
            with_defaults(config)
    text = page.read_text(encoding="utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    tests = [ROOT / file for file in re.findall(r"tests/[\w/]+\.py", text)]
    assert [path for path in links + tests if not path.exists()] == []


def defaults_of(rule):
    for key, part in rule.get("properties", {}).items():
        yield key, part.get("default")
        yield from defaults_of(part)
    if isinstance(rule.get("additionalProperties"), dict):
        yield from defaults_of(rule["additionalProperties"])


def test_the_tables_of_keys_give_the_schemas_defaults():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    stated = re.findall(r"(?m)^\| `(\w+)` \| ([\d.,]+|true|false) \| [^|]*\|$", text)
    known = list(defaults_of(schema()))
    wrong = [
        (key, value)
        for key, value in stated
        if (key, yaml.safe_load(value.replace(",", ""))) not in known and (key, None) not in known
    ]
    assert len(stated) > 40
    assert wrong == []
