"""Tables with a row per probe: Illumina's manifests, GEO's, the Zhou lab's and plain ones."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.annotation import cells, genes, genome, spellings
from methvar.io.annotation.controls import from_section
from methvar.io.annotation.model import FLAGS
from methvar.io.annotation.table import AnnotationTable, open_table
from methvar.io.numbers import whole_numbers
from methvar.io.text import key, present, refuse

_POSITIONS = ("pos", "pos_from_zero", "start")
_NUMBERS = {"address_a": "an address", "address_b": "an address", "n_cpg": "a count of CpGs"}
_MOST_CPGS = 50


@dataclass(frozen=True)
class ProbeFile:
    table: AnnotationTable
    columns: dict[str, int]
    build: str | None  # of the positions, where the file states it

    @property
    def gives(self) -> set[str]:
        """The needs that the header shows it to meet, with `controls` apart from `addresses`."""
        has = self.columns.keys()
        met = {
            "addresses": {"address_a", "address_b", "channel"} <= has,
            "controls": self.table.is_manifest,
            "design": "design" in has or {"address_a", "address_b"} <= has,
            "positions": not has.isdisjoint(_POSITIONS),
            "genes": "gene" in has or "distances" in has,
        }
        return {need for need, is_met in met.items() if is_met} | (has & set(FLAGS))


def _coded_column(table: AnnotationTable, field: str) -> dict[str, int]:
    """A heading such as `type` counts only if it has the right kind of value under it."""
    for at in table.named(field):
        values = table.cells(at)
        if not values or any(key(cell) in spellings.VALUES[field] for cell in values):
            return {field: at}
    return {}


def _position_columns(table: AnnotationTable) -> dict[str, int]:
    chrom, found = table.find("chrom"), table.find(*_POSITIONS)
    if found and not chrom:
        raise InputError(
            f"{table.path} has positions but no chromosomes among {listing(table.header)}. Head "
            "that column `chrom`."
        )
    return chrom | dict(list(found.items())[:1]) | (table.find("build") if found else {})


def _columns(table: AnnotationTable) -> dict[str, int]:
    columns = table.find(*_NUMBERS, *FLAGS)
    if len(ordering := table.find("ordering_u", "ordering_m")) == 2:
        columns |= {"address_a": ordering["ordering_u"], "address_b": ordering["ordering_m"]}
    if len(transcripts := table.find("transcript_genes", "distances")) == 2:
        columns |= transcripts
    elif table.find("gene"):
        columns |= table.find("gene", "region")
    if len(sequences := table.find("sequence_a", "sequence_b")) == 2:
        columns |= sequences
    for field in spellings.VALUES:
        columns |= _coded_column(table, field)
    return columns


def open_probes(path: Path, build: str | None = None) -> ProbeFile:
    """`build` is given for a download: positions in another one are left out, not refused."""
    table = open_table(path)
    columns, positions = _columns(table), _position_columns(table)
    stated = genome.stated_build(table) if positions else None
    is_27k_manifest = stated == "hg18" and "address_a" in columns
    if is_27k_manifest or (build and stated not in (None, build)):
        positions, stated = {}, None
    columns |= positions
    probe = table.probe_column()
    if probe is not None and columns:
        return ProbeFile(table, {"probe": probe, **columns}, stated)
    if "pos_from_zero" in columns:  # the Zhou lab's coord file, which goes with an ordering
        return ProbeFile(table, columns, stated)
    raise InputError(
        f"{path} is no table of probes: it begins {listing(filter(None, table.header))}. It needs "
        "a header with `probe` and at least one of chrom and pos, gene, island, design, or "
        "address_a and address_b. A bare list belongs under `snps`, `cross_reactive` or `masks`."
    )


def _positions(block: pd.DataFrame, path: Path) -> dict[str, pd.Series]:
    chrom = cells.chromosomes(block["chrom"])
    for field in block.columns.intersection(_POSITIONS):
        pos = whole_numbers(block[field].where(chrom.notna()), path, "a position")
        pos += int(field == "pos_from_zero")
        return {"chrom": chrom, "pos": pos.mask(pos == 0)}
    return {"chrom": chrom}


def _genes(block: pd.DataFrame, path: Path) -> dict[str, pd.Series]:
    if "distances" in block:
        return dict(genes.genes_and_regions(block, path).items())
    gene = genes.as_lists(block["gene"])
    if "region" not in block:
        return {"gene": gene}
    region = genes.as_lists(block["region"])
    return {"gene": gene, "region": region.where(genes.lengths(region) == genes.lengths(gene))}


def _body_cpgs(block: pd.DataFrame, design: pd.Series) -> pd.Series:
    """The methylated bead of type I ends on the CpG it measures; type II has R at each other."""
    type_1 = (present(block["sequence_b"]).str.count("CG") - 1).clip(lower=0)
    type_2 = present(block["sequence_a"]).str.count("R")
    return type_1.where(design.eq(1).fillna(False), type_2).where(design.notna())


def _beads(block: pd.DataFrame, path: Path) -> dict[str, pd.Series]:
    beads = {
        name: whole_numbers(block[name], path, what)
        for name, what in _NUMBERS.items()
        if name in block
    }
    beads |= {n: cells.coded(block[n], n, path) for n in ("design", "channel") if n in block}
    if "design" not in beads and {"address_a", "address_b"} <= beads.keys():
        design = (1 + beads["address_b"].isna()).astype("Int8")
        beads["design"] = design.where(beads["address_a"].notna())
    if "design" in beads and "channel" in beads:
        beads["channel"] = beads["channel"].mask(beads["design"].eq(2).fillna(False))
    if "design" in beads and "sequence_a" in block and "n_cpg" not in beads:
        beads["n_cpg"] = _body_cpgs(block, beads["design"])
    if "n_cpg" in beads:
        beads["n_cpg"] = beads["n_cpg"].clip(upper=_MOST_CPGS).astype("Int8")
    return beads


def _island(block: pd.DataFrame, file: ProbeFile) -> pd.Series:
    island = cells.coded(block["island"], "island", file.table.path)
    if key(file.table.header[file.columns["island"]]) not in spellings.BLANK_IS_OPEN_SEA:
        return island
    return island.mask(island.isna() & ~block["probe"].str.match(spellings.SNP_ID), "open_sea")


def _typed(block: pd.DataFrame, file: ProbeFile) -> pd.DataFrame:
    path, typed = file.table.path, {}
    if "probe" in block:
        typed["probe"] = present(block["probe"])
        refuse(block["probe"], typed["probe"].isna(), path, "is no probe id. Remove the row.")
    if "build" in block:
        genome.column_build([*block["build"].unique(), file.build or ""], path)
    if "chrom" in block:
        typed |= _positions(block, path)
    if "genes" in file.gives:
        typed |= _genes(block, path)
    if "island" in block:
        typed["island"] = _island(block, file)
    typed |= _beads(block, path)
    return pd.DataFrame(typed | {flag: cells.flags(block[flag]) for flag in FLAGS if flag in block})


def _one_row_each(rows: pd.DataFrame, path: Path) -> pd.DataFrame:
    rows = rows[~rows["probe"].str.startswith("ctl_")]
    if len(rows["probe"].unique()) < len(rows):
        rows = rows.drop_duplicates()
        complaint = "is repeated with other values. Keep one row a probe, joining genes with `;`."
        refuse(rows["probe"], rows["probe"].duplicated(), path, complaint)
    return rows.set_index("probe")


def _ordering_ids(ordering: ProbeFile, rows: int, path: Path) -> pd.Series:
    ids = ordering.table.read({"probe": ordering.columns["probe"]})["probe"]
    if len(ids) != rows:
        raise InputError(
            f"{path} has {rows:,} rows and no probe ids, and {ordering.table.path} has "
            f"{len(ids):,}. Give the ordering and coord files of one array and release, whole."
        )
    return ids


def ordering_for(file: ProbeFile, files: list[ProbeFile]) -> ProbeFile | None:
    """The file whose rows name those of a coord file."""
    if "probe" in file.columns:
        return None
    for other in files:
        if other.table.find("ordering_m") and "probe" in other.columns:
            return other
    raise InputError(
        f"{file.table.path} has no probe ids. If it is the Zhou lab's coord file, add the array's "
        "ordering file to `annotation: probes`."
    )


def read_probes(
    file: ProbeFile, ordering: ProbeFile | None = None
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The probes in the model's columns, and the controls if the file has them."""
    path = file.table.path
    section: list[str] = []
    rows = file.table.read(file.columns, lambda block: _typed(block, file), section)
    if ordering:
        rows["probe"] = _ordering_ids(ordering, len(rows), path).array
    return _one_row_each(rows, path), from_section(section, file.table)
