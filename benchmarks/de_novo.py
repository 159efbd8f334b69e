"""Time and memory of the search for regions, on simulated values at the 450K array's positions.

python -m benchmarks.de_novo FOLDER [--samples 92] [--covariates] [--missing SHARE]

Times the workflow's job and `methvar.find_regions`, each in a process of its own on one core, with
200 permutations. The positions are read from ../shared.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from benchmarks.de_novo_accuracy import SHARED
from benchmarks.measuring import cost_of, run_command
from methvar.stats.blocks import spans
from methvar.stats.scales import m_to_beta

_POSITIONS = SHARED / "data" / "annotation" / "hm450_hg19.tsv.gz"
_CALL = "import methvar; methvar.find_regions(methvar.Cohort.open('results/cohorts/c'), **{})"


def write_cohort(folder: Path, samples: int, missing: float) -> None:
    """Each 2 kb of the genome has a factor of its own. In one in fifty, the cases are shifted."""
    rng, probes = np.random.default_rng(0), pd.read_csv(_POSITIONS, sep="\t", index_col=0)
    tiles = pd.factorize(probes["chrom"].fillna("") + (probes["pos"] // 2000).astype("str"))[0]
    ids, is_case = [f"s{at:04}" for at in range(samples)], np.arange(samples) % 2
    shared = rng.normal(0, 0.3, (50_000, samples)).astype(np.float32)
    shared[::50] += is_case
    with (folder / "betas.tsv").open("w") as file:
        for span in spans(len(probes), 5000):
            m = shared[tiles[span] % len(shared)]
            betas = m_to_beta(m + rng.normal(0, 2, (len(m), 1)) + rng.normal(0, 0.3, m.shape))
            betas[rng.random(m.shape) < missing] = np.nan
            table = pd.DataFrame(betas.round(4), probes.index[span], ids)
            table.to_csv(file, sep="\t", header=not span.start)
    sheet = {"sample": ids, "group": np.array(["a", "b"])[is_case]}
    sheet |= {"age": rng.uniform(30, 80, samples), "chip": rng.choice(list("ABCDEFGH"), samples)}
    pd.DataFrame(sheet).to_csv(folder / "samples.csv", index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--samples", type=int, default=92)
    parser.add_argument("--covariates", action="store_true", help="age and eight chips")
    parser.add_argument("--missing", type=float, default=0)
    given = parser.parse_args()
    folder = given.folder / f"{given.samples}_{given.missing}"
    if not (folder / "samples.csv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_cohort(folder, given.samples, given.missing)
    design = {"group": "group", "reference": "a", "case": "b", "permutations": 200}
    design |= {"covariates": ["age", "chip"]} if given.covariates else {}
    annotation = {"build": "hg19", "probes": str(_POSITIONS.resolve())}
    study = {
        "cohorts": {
            "c": {"betas": "betas.tsv", "samples": "samples.csv", "annotation": annotation}
        },
        "comparisons": {"x": design | {"cohort": "c", "regions": {"de_novo": True}}},
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    run = [*run_command("1"), "results/regions/x/de_novo.tsv"]
    cost_of(run, folder)  # makes the store, and compiles the loops
    print(f"Snakemake alone {cost_of(run, folder)}")
    print(f"with the job    {cost_of([*run, '--forcerun', 'de_novo'], folder)}")
    print(f"find_regions    {cost_of([sys.executable, '-c', _CALL.format(design)], folder)}")
    print((folder / "results/regions/x/de_novo_summary.tsv").read_text())


if __name__ == "__main__":
    main()
