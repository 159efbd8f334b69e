"""Times the field-defect section on a simulated cohort of the paper's size, 485,512 x 397.

Usage, from the checkout: python -m benchmarks.field_defects FOLDER
The store is built first and is not timed.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from benchmarks.measuring import measure, run_command
from methvar.io.tables import write_chunks, write_table
from methvar.stats import m_to_beta

PROBES, SIZES = 485_512, {"normal": 50, "adjacent": 42, "tumour": 305}
TISSUE = np.repeat(list(SIZES), list(SIZES.values()))
IDS = [f"s{at:03}" for at in range(len(TISSUE))]
NAMES = pd.Index([f"cg{at:08}" for at in range(PROBES)], name="probe")


def chunks(rng: np.random.Generator) -> Iterator[pd.DataFrame]:
    """One probe in 65 is a defect of a fifth of the adjacent samples and half the tumours."""
    share = pd.Series(TISSUE).map({"normal": 0, "adjacent": 0.2, "tumour": 0.5}).to_numpy()
    for probes in np.array_split(NAMES, 100):
        shape = len(probes), len(IDS)
        defects = (rng.random((shape[0], 1)) < 1 / 65) & (rng.random(shape) < share)
        m = rng.normal(-2, 1.5, (shape[0], 1)) + rng.normal(0, 0.3, shape) + 2.5 * defects
        m[rng.random(shape) < 0.001] = np.nan
        yield pd.DataFrame(m_to_beta(m).round(3), probes, IDS).reset_index(names="probe")


def write_study(folder: Path) -> None:
    rng = np.random.default_rng(1)
    write_chunks(chunks(rng), folder / "betas.tsv.gz")
    sheet = {"sample": IDS, "tissue": TISSUE, "patient": np.r_[:92, 50:355]}
    sheet |= {"time": rng.exponential(5, len(IDS)), "event": rng.integers(0, 2, len(IDS))}
    write_table(pd.DataFrame(sheet), folder / "samples.tsv")
    pos = np.cumsum(np.where(rng.random(PROBES) < 0.6, 100, 900))
    write_table(pd.DataFrame({"probe": NAMES, "chrom": "chr1", "pos": pos}), folder / "hg19.tsv")
    cohort = {"betas": "betas.tsv.gz", "samples": "samples.tsv", "patient": "patient"}
    sides = {"cohort": "big", "group": "tissue", "reference": "normal"}
    section = {"discovery": "adjacent", "later": ["tumour"]}
    study = {
        "cohorts": {"big": cohort | {"annotation": {"probes": "hg19.tsv"}}},
        "comparisons": {case: sides | {"case": case} for case in ("adjacent", "tumour")},
        "field_defects": {"f": section | {"survival": {"time": "time", "event": "event"}}},
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study))


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "study.yaml").exists():
        write_study(folder)
    run = run_command("2")
    subprocess.run(
        [*run, "results/cohorts/big/store.json"], cwd=folder, check=True, capture_output=True
    )
    section = Path("results/field_defects/f")
    shutil.rmtree(folder / section, ignore_errors=True)
    measure([*run, str(section / "figures" / "defects.png")], folder)


if __name__ == "__main__":
    main()
