"""The simulated files. Each folder of them is written once."""

from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path

import numpy as np
import pandas as pd
from xopen import xopen

from methvar.cohort.simulated import SimulatedCohort
from methvar.io.tables import write_chunks, write_table

# Simulating billions of values would take longer than analysing them, so beyond these, rows recur.
_DISTINCT_VALUES = 40_000_000
# Controls, patients, the tissue left out, and the share of values that are missing.
_MATRICES = {
    "complete": (50, 42, "tumour", 0),
    "missing": (50, 42, "tumour", 0.01),
    "paired": (3, 46, "normal", 0),
    "stages": (32, 30, None, 0),
}


def _kept(write: Callable[..., None]) -> Callable[..., Path]:
    @wraps(write)
    def folder_of(root: Path, *size: int) -> Path:
        folder = root / f"{write.__name__}_{'x'.join(map(str, size))}"
        if not (whole := folder / ".whole").exists():
            folder.mkdir(parents=True, exist_ok=True)
            write(folder, *size)
            whole.touch()
        return folder

    return folder_of


def _chunks(cohort: SimulatedCohort, samples: pd.Index, missing: float) -> Iterator[pd.DataFrame]:
    rng = np.random.default_rng(1)
    for chunk in cohort.beta_chunks():
        # As CpGs, since methvar would set SNP probes aside and R would not.
        betas = chunk.set_index(chunk["probe"].str.replace("rs", "cg"))[samples]
        betas = betas.where(betas.notna(), rng.random(betas.shape).round(4))
        yield betas.mask(rng.random(betas.shape) < missing).reset_index()


@_kept
def matrices_of_92(folder: Path, probes: int) -> None:
    for name, (controls, patients, left_out, missing) in _MATRICES.items():
        cohort = SimulatedCohort(probes, controls, patients, seed=1)
        sheet = cohort.sheet[cohort.sheet["tissue"] != left_out]
        chips = np.random.default_rng(1).permutation(len(sheet)) % 8
        sheet = sheet.assign(chip=[f"chip{chip + 1}" for chip in chips])
        write_table(sheet.reset_index(), folder / f"{name}_samples.tsv")
        write_chunks(_chunks(cohort, sheet.index, missing), folder / f"{name}.tsv.gz")


def _recurring(table: pd.DataFrame, copies: int, position: str) -> pd.DataFrame:
    """Each copy has names of its own, and lies further along the chromosomes."""
    names, reach = table.columns.intersection(["probe", "gene"]), table[position].max()
    return pd.concat(
        table.assign(
            **{name: table[name] + f"C{copy}" for name in names},
            **{position: table[position] + copy * (reach // 10**5 + 1) * 10**5},
        )
        for copy in range(copies)
    )


def _write_resources(folder: Path, probes: pd.DataFrame, rng: np.random.Generator) -> None:
    """Random ones, as large as Reactome, STRING, a ChIP-seq experiment and Horvath's clock."""
    genes = probes["gene"].dropna().unique().to_numpy()
    sizes = np.minimum(4 + rng.geometric(1 / 50, 2500), len(genes))
    sets = (
        "\t".join([f"set{at}", "random", *rng.choice(genes, size, replace=False)])
        for at, size in enumerate(sizes)
    )
    (folder / "sets.gmt").write_text("\n".join(sets) + "\n")
    linked = genes[:15_000]
    ends = (len(linked) * rng.random((10 * len(linked), 2)) ** 1.5).astype(int)
    write_table(pd.DataFrame(linked[ends], columns=["gene_a", "gene_b"]), folder / "network.tsv")
    peaks = probes.sample(frac=0.02, random_state=rng)
    peaks = peaks.assign(start=peaks["pos"] - 300, end=peaks["pos"] + 300)[
        ["chrom", "start", "end"]
    ]
    peaks.to_csv(folder / "peaks.bed", sep="\t", header=False, index=False)
    clock = probes[["probe"]].sample(min(353, len(probes)), random_state=rng)
    write_table(clock.assign(coefficient=rng.normal(size=len(clock))), folder / "clock.tsv")


@_kept
def cohort(folder: Path, probes: int, samples: int) -> None:
    """Half the samples are normal, and the rest are pairs of adjacent tissue and tumour.

    They have a hidden batch. As on an array, the rows are not in the order of the genome.
    """
    rng, distinct = np.random.default_rng(1), min(probes, _DISTINCT_VALUES // samples)
    part = SimulatedCohort(distinct, samples - samples // 4 * 2, samples // 4, seed=1, batch=True)
    sheet, annotation = part.sheet.reset_index(), part.annotation
    write_table(sheet, folder / "samples.tsv")
    for half, name in enumerate(("first", "second")):
        write_table(sheet[pd.factorize(sheet["patient"])[0] % 2 == half], folder / f"{name}.tsv")
    write_chunks(part.beta_chunks(), folder / "distinct.tsv")
    header, *lines = (folder / "distinct.tsv").read_bytes().splitlines(keepends=True)
    (folder / "distinct.tsv").unlink()
    rows, genotypes = lines[: len(annotation)], lines[len(annotation) :]
    copies = -(-(probes - len(genotypes)) // len(rows))
    annotation = _recurring(annotation, copies, "pos")[: probes - len(genotypes)]
    sites = _recurring(part.start_sites, copies, "tss")
    write_table(annotation, folder / "annotation.tsv")
    write_table(sites[sites["gene"].isin(annotation["gene"])], folder / "tss.tsv")
    _write_resources(folder, annotation, rng)
    ids = annotation["probe"].tolist()
    with xopen(folder / "betas.tsv.gz", "wb", compresslevel=1, threads=0) as matrix:
        matrix.write(header)
        for at in rng.permutation(len(ids)):
            row = rows[at % len(rows)]
            matrix.write(ids[at].encode() + row[row.index(b"\t") :])
        matrix.write(b"".join(genotypes))
