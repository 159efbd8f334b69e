"""Times a simulated study from a gzipped matrix to the report, with each job's peak memory.

It runs quality control, a comparison, field defects and promoters. Half the samples are normal,
and the rest are pairs of adjacent tissue and tumour.
"""

import argparse
from pathlib import Path

import pandas as pd
import yaml
from xopen import xopen

from benchmarks.measuring import measure, run_command
from methvar.cohort.simulated import SimulatedCohort
from methvar.io.tables import write_table

# Simulating billions of values would take longer than analysing them, so rows recur.
DISTINCT_PROBES = 20_000
STUDY = {
    "cohorts": {
        "big": {
            "betas": "betas.tsv.gz",
            "samples": "samples.tsv",
            "patient": "patient",
            "annotation": {"probes": "annotation.tsv", "tss": "tss.tsv"},
        }
    },
    "comparisons": {
        "field": {"cohort": "big", "group": "tissue", "reference": "normal", "case": "adjacent"}
        | {"permutations": 200}
    },
    "field_defects": {"field": {"discovery": "field"}},
    "promoters": {"subtypes": {"cohort": "big", "group": "subtype"}},
}


def write_cohort(folder: Path, probes: int, samples: int) -> None:
    sizes = {"controls": samples - samples // 4 * 2, "patients": samples // 4, "seed": 1}
    whole, part = SimulatedCohort(probes, **sizes), SimulatedCohort(DISTINCT_PROBES, **sizes)
    write_table(part.sheet.reset_index(), folder / "samples.tsv")
    write_table(whole.annotation, folder / "annotation.tsv")
    write_table(whole.start_sites, folder / "tss.tsv")
    write_table(pd.concat(part.beta_chunks()), folder / "distinct.tsv")
    header, *lines = (folder / "distinct.tsv").read_bytes().splitlines(keepends=True)
    rows = [line[line.index(b"\t") :] for line in lines]
    with xopen(folder / "betas.tsv.gz", "wb", compresslevel=1, threads=0) as matrix:
        matrix.write(header)
        for at, probe in enumerate(whole.truth["probe"], -probes):  # both end with SNP probes
            matrix.write(probe.encode() + rows[at % len(rows)])
    (folder / "distinct.tsv").unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--probes", type=int, default=485_512)
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--cores", default="2")
    arguments = parser.parse_args()
    folder = arguments.folder / f"{arguments.probes}x{arguments.samples}"
    if not (folder / "study.yaml").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_cohort(folder, arguments.probes, arguments.samples)
        (folder / "study.yaml").write_text(yaml.safe_dump(STUDY))
    measure([*run_command(arguments.cores), "--forceall"], folder)
    print(f"report: {(folder / 'results' / 'report.html').stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
