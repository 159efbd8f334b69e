"""Times the papers' simulations at their full size, and prints their rates.

Usage: python -m benchmarks.simulations STUDY [--cores N]
"""

import argparse
import time

from methvar.analyses.simulations.run import simulate
from methvar.analyses.simulations.settings import DEFAULTS, CheckedSimulation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["variability", "diffvar", "methylight"])
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    settings = CheckedSimulation(study=arguments.study, **DEFAULTS[arguments.study])
    wall, cpu = time.monotonic(), time.process_time()
    tables, _ = simulate(settings, None, 1, arguments.cores)
    print(tables["rates"].to_string(float_format="{:.4f}".format))
    print(f"{time.monotonic() - wall:.1f} s, {time.process_time() - cpu:.1f} CPU s")


if __name__ == "__main__":
    main()
