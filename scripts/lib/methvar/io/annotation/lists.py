"""Lists of probes: bare ids, the published tables, and the Zhou lab's masks."""

from pathlib import Path

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.annotation import cells
from methvar.io.annotation.align import listed, places
from methvar.io.annotation.table import AnnotationTable, open_table
from methvar.io.text import present
from methvar.stats.arrays import Array

# The masks that make up M_general, by what they guard against.
_MASKS = {
    "snp": r"(?i)snp[a-z0-9]*_5pt",
    "cross_reactive": r"(?i)nonuniq",
    "masked": r"(?i)snp[a-z0-9]*_5pt|nonuniq|mapping",
}
_SITE_ID = r"cg\d|ch\.|(chr)?(\d\d?|[XYM])[:_.-]\d"
_FEWEST_TO_JUDGE = 1000
_MOST_WITHDRAWN = 0.01  # Illumina withdrew 0.2% of EPIC's probes


def _evidence(table: AnnotationTable, flag: str | None) -> dict[str, int]:
    """The columns that say which rows count, where not all do."""
    if flag is None:
        return {}
    names = table.find("mask_names")
    if names and not any(cell.startswith(("M_", "MASK_")) for cell in table.cells(*names.values())):
        names = names if table.find("masked") else {flag: names["mask_names"]}
    snps = table.find("snp_at_cpg", "snp_at_extension") if flag == "snp" else {}
    return table.find(flag) or names or snps or table.find("masked")


def list_columns(table: AnnotationTable, flag: str | None) -> dict[str, int]:
    probe = table.probe_column()
    if probe is None:
        raise InputError(
            f"{table.path} has no column of probe ids among {listing(table.header)}. Give one id "
            "a line, or head the column `probe`."
        )
    return {"probe": probe, **_evidence(table, flag)}


def read_list(path: Path, flag: str | None = None) -> pd.Index:
    """The probes that a file names. From a table of masks or SNPs, those marked as `flag`."""
    table = open_table(path)

    def chosen(block: pd.DataFrame) -> pd.DataFrame:
        evidence = block.drop(columns="probe")
        if flag and "mask_names" in evidence:
            block = block[evidence["mask_names"].str.contains(_MASKS[flag])]
        elif len(evidence.columns):
            block = block[evidence.apply(cells.flags).any(axis=1)]
        return block[["probe"]]

    ids = present(table.read(list_columns(table, flag), chosen)["probe"])
    return pd.Index(ids.dropna().unique(), name="probe")


def require_match(ids: pd.Index, probes: pd.Index, path: Path | str) -> None:
    """Without `probes` to compare them with, the ids must at least look like those of sites."""
    found = listed(probes, ids) if len(probes) else ids.str.match(_SITE_ID)
    if not found.any():
        known = f" such as {listing(probes[:2])}" if len(probes) else ""
        raise InputError(
            f"{path} matches no probe{known}: it lists {listing(ids, most=3)}. Give a list of "
            "probe ids for this array, or leave the file out."
        )


def withdrawn(probes: pd.Index, current: pd.Index, url: str) -> Array:
    """Which probes of Illumina's first manifest a later one lacks."""
    lacking = places(probes, current) < 0
    if lacking.all() or (len(probes) >= _FEWEST_TO_JUDGE and lacking.mean() > _MOST_WITHDRAWN):
        raise InputError(
            f"{url} lacks {lacking.sum():,} of the {len(probes):,} probes in Illumina's manifest "
            f"({listing(probes[lacking], most=3)}), too many to have been withdrawn. Put the whole "
            "file on the mirror and delete its copy in `cache`, or give `annotation: probes`."
        )
    return lacking


def require_selective(ids: pd.Index, probes: pd.Index, path: Path | str) -> None:
    if len(probes) >= _FEWEST_TO_JUDGE and listed(probes, ids).mean() > 0.9:
        raise InputError(
            f"{path} would flag nearly every probe. Keep only the rows of the probes to flag."
        )
