"""Times each step on simulated 450K-sized arrays; with --workflow, also whole runs' peak memory.

Usage, from the checkout: python -m benchmarks.raw_arrays FOLDER [--probes N] [--workflow]
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import yaml
from threadpoolctl import threadpool_limits

from benchmarks.measuring import measure, run_command
from methvar.cohort.array_layout import ArrayLayout
from methvar.cohort.arrays import measure_array
from methvar.io.idat import read_idat
from methvar.stats.bmiq import bmiq
from tests.simulated_arrays import SimulatedChip, idat_pair

DISTINCT_ARRAYS = 5
COHORT_SIZES = (20, 200)
SEXES = ("female", "male")

Pair = tuple[Path, Path]


def write_arrays(chip: SimulatedChip, folder: Path) -> list[Pair]:
    stems = [folder / "arrays" / f"array{seed}" for seed in range(DISTINCT_ARRAYS)]
    for seed, stem in enumerate(stems):
        chip.write_array(stem, seed, sex=SEXES[seed % 2], gzipped=True)
    return [idat_pair(stem, gzipped=True) for stem in stems]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_steps(chip: SimulatedChip, pairs: list[Pair]) -> None:
    """Every line but BMIQ's starts from the gzipped files."""
    print(f"{'layout, once per cohort':30} {cpu_seconds(lambda: ArrayLayout(chip.annotation)):.2f}")
    layout = ArrayLayout(chip.annotation)
    after_noob = {pair: measure_array(*pair, layout, ["noob"]).betas for pair in pairs}
    steps: dict[str, Callable[[Pair], object]] = {
        "reading both files": lambda pair: [read_idat(path) for path in pair],
        "raw betas and quality": lambda pair: measure_array(*pair, layout, []),
        "with noob": lambda pair: measure_array(*pair, layout, ["noob"]),
        "with SWAN": lambda pair: measure_array(*pair, layout, ["swan"]),
        "BMIQ alone": lambda pair: bmiq(after_noob[pair], layout.type_two),
        "with noob and BMIQ": lambda pair: bmiq(
            measure_array(*pair, layout, ["noob"]).betas, layout.type_two
        ),
    }
    for name, step in steps.items():
        seconds = statistics.median(cpu_seconds(partial(step, pair)) for pair in pairs)
        print(f"{name:30} {seconds:.2f} CPU s a sample")


def write_study(folder: Path, size: int, pairs: list[Pair], annotation: Pair) -> None:
    """The samples are links to the few simulated arrays."""
    (folder / "idat").mkdir(parents=True, exist_ok=True)
    rows = ["sample\tgroup"]
    for index in range(size):
        sample = f"s{index:03}"
        rows.append(f"{sample}\t{'ab'[index % 2]}")
        links = idat_pair(folder / "idat" / sample, gzipped=True)
        for link, target in zip(links, pairs[index % len(pairs)], strict=True):
            link.unlink(missing_ok=True)
            link.symlink_to(target)
    (folder / "samples.tsv").write_text("\n".join(rows) + "\n")
    files = {"build": "hg19", "probes": str(annotation[0]), "controls": str(annotation[1])}
    cohort = {"idat": "idat", "samples": "samples.tsv", "annotation": files}
    (folder / "study.yaml").write_text(yaml.safe_dump({"cohorts": {"raw": cohort}}))


def run_workflows(chip: SimulatedChip, pairs: list[Pair], folder: Path, cores: str) -> None:
    annotation = chip.write_annotation(folder)
    for size in COHORT_SIZES:
        print(f"\n{size} samples")
        study = folder / f"samples_{size}"
        write_study(study, size, pairs, annotation)
        measure([*run_command(cores), "--forceall"], study)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--probes", type=int, default=485_512)
    parser.add_argument("--cores", default="2")
    parser.add_argument("--workflow", action="store_true", help="also run 20 and 200 samples")
    arguments = parser.parse_args()
    folder, chip = arguments.folder.resolve(), SimulatedChip(arguments.probes, n_snps=65)
    pairs = write_arrays(chip, folder)
    with threadpool_limits(1):
        time_steps(chip, pairs)
    if arguments.workflow:
        run_workflows(chip, pairs, folder, arguments.cores)


if __name__ == "__main__":
    main()
