"""Times every design, analysis and command, and prints the ratios of docs/performance.md.

  r         file to table for each design, against R's four tests
  cores     the same on two cores against one
  start     nothing to do against a bare Snakemake; small studies against an earlier commit
  real      each analysis and command on small real cohorts, from ../shared
  array     the same on a simulated whole array
  scale     a large study against a tenth of it

The simulated inputs stay in FOLDER for the next run. Each figure is the median of the repeats,
which alternate between the things compared. Runs get one core, unless a part says otherwise.
"""

import argparse
from pathlib import Path

from benchmarks.speed import designs, studies

PARTS = {
    "r": designs.against_r,
    "cores": designs.two_cores,
    "start": studies.start,
    "real": studies.real,
    "array": studies.array,
    "scale": studies.scale,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=lambda path: Path(path).resolve())
    add("parts", metavar="PART", nargs="*", help="by default all")
    add("--repeats", type=int, default=1)
    add("--warm", action="store_true", help="skip the untimed runs that fill numba's cache")
    add("--designs", nargs="+", choices=designs.DESIGNS, help="of r and cores")
    add("--probes", type=int, default=485_512, help="of r, cores and array")
    add("--commit", default="d0ce6c0", help="what start compares with")
    add("--size", type=int, nargs=2, default=(935_000, 2000), help="probes and samples of scale")
    add("--cores", type=int, default=2, help="of scale")
    given = parser.parse_args()
    if unknown := set(given.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in given.parts or PARTS:
        print(f"\n== {part}", flush=True)
        PARTS[part](given)


if __name__ == "__main__":
    main()
