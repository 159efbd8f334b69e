"""Sites as sets of probes, from BED files, probe tables and lists, or a folder of them."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from methvar.analyses.enrichment.gmt import read_gmt
from methvar.errors import InputError
from methvar.io import bed
from methvar.io.annotation import lists, spellings
from methvar.io.annotation.align import cpg_ids, places
from methvar.io.annotation.table import AnnotationTable, open_table
from methvar.io.labels import one_spelling
from methvar.io.text import key, present, tidy
from methvar.stats.arrays import Array

MAX_SETS = 2000
_MOST_NUMBERED_SETS, _ROWS_PER_SET = 100, 5
_SET_HEADINGS = ("set", "state", "category", "class", "group", "factor", "tf", "label", "name")
_SUFFIXES = r"(?i)(\.(bed|narrowpeak|broadpeak|tsv|csv|txt|xlsx))?(\.(gz|bz2|xz|zip))?$"


class Sites(NamedTuple):
    """`members` has each set's rows of the probe table. `matched` counts the file's rows in use."""

    members: dict[str, Array]
    unit: str
    rows: int
    matched: int


def site_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in sorted(path.iterdir()) if file.is_file()]
    files = [f for f in files if not f.name.lower().startswith((".", "readme", "thumbs.db"))]
    if not 0 < len(files) <= MAX_SETS:
        raise InputError(f"{path} has {len(files):,} files. Give it 1 to {MAX_SETS:,} of sites.")
    return files


def _set_names(names: pd.Series, whole: str) -> pd.Series:
    """Names that recur, as chromatin states do, make sets; `peak:17` or a score does not."""
    distinct = pd.Series(names.dropna().unique(), dtype="str")
    if len(distinct) > 2 * MAX_SETS:
        return pd.Series(whole, names.index)
    names = one_spelling(names.map(distinct.map(tidy).set_axis(distinct)))
    distinct = pd.Series(names.dropna().unique(), dtype="str")
    numbered = distinct.str.replace(r"[-+]?[\d.,]+(e[-+]?\d+)?", "", regex=True).nunique() == 1
    are_ids = len(distinct) * _ROWS_PER_SET > len(names) or len(distinct) > MAX_SETS
    are_ids |= numbered and len(distinct) > _MOST_NUMBERED_SETS
    if are_ids or len(distinct) < 2 or distinct.isin(["+", "-", "*"]).all():
        return pd.Series(whole, names.index)
    return names


def _by_name(names: pd.Series, sizes: Array, rows: Array, unit: str) -> Sites:
    codes, distinct = names.factorize(sort=True)
    found = pd.Series(rows).groupby(np.repeat(codes, sizes)).unique()
    members = {name: found.get(code, rows[:0]) for code, name in enumerate(distinct)}
    return Sites(members, unit, len(names), int(np.count_nonzero(sizes)))


def _from_intervals(path: Path, whole: str, probes: pd.DataFrame, build: str | None) -> Sites:
    table = bed.intervals_for(path, probes, build)
    sizes, inside = bed.probes_by_interval(table, probes)
    return _by_name(_set_names(table["name"], whole), sizes, inside, "interval")


def _set_column(table: AnnotationTable, probe: int) -> dict[str, int]:
    headings = [key(name) for name in table.header]
    others = [at for at in range(len(headings)) if at != probe and headings[at] != "chrom"]
    others = [at for at in others if table.cells(at)]
    headed = [at for name in _SET_HEADINGS for at in others if headings[at] == name]
    known = len(others) == 1 and headings[others[0]] in spellings.KNOWN - {"region", "island"}
    found = headed or (others if len(others) == 1 and not known else [])
    return {"set": found[0]} if found else {}


def _from_ids(path: Path, whole: str, probes: pd.DataFrame) -> Sites:
    if ".gmt" in path.name.lower():
        table = read_gmt(path).rename(columns={"member": "probe"})
    else:
        file = open_table(path)
        columns = lists.list_columns(file, None)
        table = file.read(columns | _set_column(file, columns["probe"])).apply(present)
        table = table.dropna(subset="probe").reset_index(drop=True)
        table["set"] = _set_names(table["set"], whole) if "set" in table else whole
    ids, own = pd.Index(table["probe"]), pd.Index(probes["probe"])
    lists.require_match(ids, own, path)
    rows = places(cpg_ids(ids), cpg_ids(own))
    return _by_name(table["set"], (rows >= 0).astype(np.intp), rows[rows >= 0], "probe")


def read_sites(name: str, path: Path, probes: pd.DataFrame, build: str | None) -> Sites:
    """`probes` has `probe`, and `chrom` and `pos` if known. A file of one set gives it `name`."""
    parts: dict[str, tuple[str, Sites]] = {}
    for file in site_files(path):
        whole = re.sub(_SUFFIXES, "", file.name) if path.is_dir() else name
        if bed.holds_intervals(file):
            parts[file.name] = whole, _from_intervals(file, whole, probes, build)
        else:
            parts[file.name] = whole, _from_ids(file, whole, probes)
    members: dict[str, Array] = {}
    for file_name, (whole, part) in parts.items():
        for label, rows in part.members.items():
            label = f"{whole}: {label}" if len(parts) > 1 and label != whole else label
            members[f"{file_name}: {label}" if label in members else label] = rows
    if len(members) > MAX_SETS:
        raise InputError(f"{path} has {len(members):,} sets, over {MAX_SETS:,}. Keep fewer.")
    read = [part for _, part in parts.values()]
    unit = read[0].unit if len({part.unit for part in read}) == 1 else "row"
    return Sites(members, unit, sum(p.rows for p in read), sum(p.matched for p in read))
