"""Simulates a study and runs release 0.1.0 on it: python -m tests.released.remake FOLDER"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit

from tests.shared import ROOT

COMMIT = "d0ce6c0"
PROBES = pd.Index([f"cg{number:08}" for number in range(1, 201)], name="probe")
STUDY = """\
cohorts:
  tissue:
    betas: betas.tsv
    samples: samples.csv
    annotation: {build: hg19, probes: annotation.tsv, tss: start_sites.tsv}
comparisons:
  tumours: {cohort: tissue, group: status, reference: normal, case: tumour, permutations: 200}
classifiers:
  kinds:
    {cohort: tissue, group: kind, levels: [normal, basal, luminal],
     folds: 3, repeats: 1, candidates: 2, steps: 2, combinations: 2, rounds: 10}
"""


def simulate_betas(rng, level, kinds, ids):
    """Each kind of tumour shifts ten probes, and tumours vary more at another twenty."""
    m = level + rng.normal(0, 0.3, (len(PROBES), len(kinds)))
    m[:10, kinds == "basal"] += 1
    m[10:20, kinds == "luminal"] -= 1
    m[20:40] += (kinds != "normal") * rng.gamma(1, 1.2, (20, len(kinds)))
    return pd.DataFrame(expit(m), PROBES, ids).round(3)


def write_inputs(folder):
    rng = np.random.default_rng(1)
    level = rng.normal(0, 1.2, (len(PROBES), 1))
    kinds = rng.permutation(np.repeat(["normal", "basal", "luminal"], [14, 8, 8]))
    ids = pd.Index([f"S{number:02}" for number in rng.permutation(len(kinds))], name="sample")
    betas = simulate_betas(rng, level, kinds, ids)
    betas = betas.mask(rng.random(betas.shape) < 0.005)
    betas.iloc[-2:] = [[0.5], [np.nan]]
    betas.to_csv(folder / "betas.tsv", sep="\t", na_rep="NA")

    sheet = pd.DataFrame({"status": np.where(kinds == "normal", "normal", "tumour")}, ids)
    sheet["kind"] = kinds
    sheet["age"] = rng.normal(55, 10, len(ids)).round(1)
    sheet["centre"] = rng.choice(["Zürich", "007", ""], len(ids))
    sheet.to_csv(folder / "samples.csv")

    rows = np.arange(len(PROBES))
    annotation = pd.DataFrame({"chrom": [f"chr{1 + row // 50}" for row in rows]}, PROBES)
    annotation["pos"] = 100_000 * (1 + rows // 5) + 40 * (rows % 5)
    annotation["gene"] = [f"GENE{row // 5}" if row < 180 else "" for row in rows]
    annotation["region"] = np.where(rows < 180, rng.choice(["TSS200", "Body"], len(rows)), "")
    annotation["island"] = rng.choice(["Island", "N_Shore", "OpenSea"], len(rows))
    annotation["snp"] = rows % 30 == 0
    annotation.to_csv(folder / "annotation.tsv", sep="\t")
    starts = annotation[:180:5][["gene", "chrom", "pos"]].rename(columns={"pos": "tss"})
    starts.assign(strand="+").to_csv(folder / "start_sites.tsv", sep="\t", index=False)

    new_kinds = np.tile(["normal", "basal", "luminal"], 4)
    new = simulate_betas(rng, level, new_kinds, [f"N{number:02}" for number in range(12)])
    new.iloc[:10, -2] = np.nan
    new.iloc[::3, -1] = np.nan
    new.to_csv(folder / "new_betas.tsv", sep="\t", na_rep="NA")
    (folder / "study.yaml").write_text(STUDY)


def run_release(folder):
    with TemporaryDirectory() as source:
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        methvar = [sys.executable, "-c", "from methvar.cli import main; main()"]
        env = os.environ | {"PYTHONPATH": f"{source}/scripts/lib"}
        for arguments in (
            "run study.yaml --cores 1",
            "predict results/classifiers/kinds/model new_betas.tsv --output new_calls.tsv",
        ):
            subprocess.run([*methvar, *arguments.split()], cwd=folder, env=env, check=True)


def drop_pictures(results):
    """They would take 3 MB. A later run needs only the figures' names and the report's text."""
    for figure in results.glob("*/*/figures/*"):
        figure.write_bytes(b"")
    report = results / "report.html"
    report.write_bytes(re.sub(rb"(?<=;base64,)[\w+/=]+", b"", report.read_bytes()))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    write_inputs(folder)
    run_release(folder)
    shutil.rmtree(folder / ".snakemake")
    drop_pictures(folder / "results")
