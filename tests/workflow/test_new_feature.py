"""The toy analysis of docs/development.md, built from that page alone in a copy of the project."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.shared import ROOT

STUDY = """
cohorts: {demo: {simulated: {probes: 300, controls: 5, patients: 5}}}
shares: {all: {cohort: demo, above: 0.8}}
"""


def add_feature(checkout):
    page = (ROOT / "docs" / "development.md").read_text(encoding="utf-8")
    files = re.findall(r"(?s)```\w+\n\{?# (\S+)(?: #\})?\n(.*?)```", page)
    for name, text in files:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text(text, encoding="utf-8")
    (checkout / files[0][0]).with_name("__init__.py").touch()
    registry = checkout / "scripts" / "lib" / "methvar" / "workflow" / "features.py"
    (line,) = re.findall(r"```python\n(.*\n)```", page)
    registry.write_text(registry.read_text().replace("\nFEATURES =", f"{line}\nFEATURES ="))


@pytest.mark.slow
def test_a_folder_a_rule_file_a_script_and_a_line_add_an_analysis(tmp_path):
    checkout, results = tmp_path / "checkout", tmp_path / "results"
    for folder in ("config", "envs", "profiles", "rules", "scripts"):
        shutil.copytree(ROOT / folder, checkout / folder)
    shutil.copy(ROOT / "Snakefile", checkout)
    add_feature(checkout)
    (tmp_path / "study.yaml").write_text(STUDY)
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", checkout / "Snakefile"]
    done = subprocess.run(
        [*snakemake, "--cores", "1", "--configfile", "study.yaml"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(checkout / "scripts" / "lib")},  # as if installed
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr

    betas = np.load(results / "cohorts" / "demo" / "betas.npy")
    expected = np.mean(betas > 0.8, axis=0, where=~np.isnan(betas))
    table = pd.read_csv(results / "shares" / "all" / "shares.tsv", sep="\t")
    np.testing.assert_allclose(table["share"], expected, rtol=1e-6)
    sentence = f"In a sample, {expected.min():.0%} to {expected.max():.0%} of the probes"
    assert sentence in done.stderr
    page = (results / "report.html").read_text(encoding="utf-8")
    assert sentence in page
    assert "shares/all/figures/histogram.pdf" in page
