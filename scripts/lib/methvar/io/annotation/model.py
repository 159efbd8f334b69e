"""What is known about an array's probes, in one layout whatever its source."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

# addresses: what reading IDATs needs (addresses, design, channel, controls).
Need = Literal["addresses", "design", "positions", "genes", "snp", "cross_reactive", "tss"]

FLAGS = ("snp", "cross_reactive", "masked", "withdrawn")
# What describes a CpG, as opposed to the beads that measure it.
DESCRIPTIVE = ("chrom", "pos", "gene", "region", "island", *FLAGS)


@dataclass(frozen=True)
class Annotation:
    """`probes` is indexed by the array's own probe ids, and has those columns that are known:

    chrom ("chr1"), pos (1-based, Int64), gene and region (";"-separated, in step), island (island,
    shore, shelf, open_sea), design (1 or 2, Int8), channel ("green" or "red"; type I only),
    address_a and address_b (Int64; for type I, A is unmethylated), n_cpg (CpGs in the probe body,
    Int8), and the boolean FLAGS.

    `controls` has address, type, colour and name, as the manifest spells them. `tss` has gene,
    chrom, pos (1-based) and strand ("+" or "-").

    `dated` counts, for each file that has any, the rows whose gene a spreadsheet made a date.
    """

    probes: pd.DataFrame
    controls: pd.DataFrame | None = None
    tss: pd.DataFrame | None = None
    build: str | None = None  # hg19 or hg38
    sources: list[str] = field(default_factory=list)
    dated: dict[str, int] = field(default_factory=dict)
