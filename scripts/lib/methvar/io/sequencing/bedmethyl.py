"""The bedMethyl files of `modkit pileup`: a row for each position, strand and modification."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.reader import Table
from methvar.io.sequencing.sites import Axis, Sample, covered, whole
from methvar.io.text import refuse

_WIDTH, _TABBED = 18, 9  # modkit may separate the columns after these by spaces
_PLACE = {"chrom": 0, "start": 1, "end": 2, "code": 3, "strand": 5}
_COUNTS = {"valid": 9, "modified": 11, "canonical": 12, "other": 13}
_CODE = r"([mC])(,[A-Z]+,\d+)?"  # a motif and its offset may follow
_MEANINGS = {"m": "5mC", "C": "all modified C"}
_LAYOUT = f"modkit pileup writes {_WIDTH} columns"


@dataclass(frozen=True)
class BedMethyl:
    table: Table
    code: str
    merged: bool  # a row is a CpG's two strands, not one cytosine

    @property
    def meaning(self) -> str:
        return _MEANINGS[self.code]

    @property
    def form(self) -> str:
        strands = "merged" if self.merged else "apart"
        return f"modkit's {self.meaning} with the strands {strands}"

    def read(self, min_coverage: int, axis: Axis) -> Sample:
        path = self.table.path
        is_spaced = " " in self.table.sample[0][_TABBED]
        labels: dict[str, int] = {}

        def convert(block: pd.DataFrame) -> pd.DataFrame:
            codes = {own: re.fullmatch(_CODE, own) for own in block["code"].unique()}
            wanted = [own for own, found in codes.items() if found and found[1] == self.code]
            block = block[block["code"].isin(wanted)]
            if is_spaced:
                block = _with_counts(block, path)
            start, end = (whole(block[name], path, "a position") for name in ("start", "end"))
            refuse(block["end"], end - start != 1, path, "is not 1 past its start. Correct it.")
            strands = ["."] if self.merged else ["+", "-"]
            complaint = f"is not {' or '.join(strands)}, as the first row's strand is. Correct it."
            refuse(block["strand"], ~block["strand"].isin(strands), path, complaint)
            valid, *calls = (whole(block[name], path, "a count of reads") for name in _COUNTS)
            complaint = f"is not the sum of columns 12 to 14. {_LAYOUT}: keep their order."
            refuse(block["valid"], valid != sum(calls), path, complaint)
            numbers, kinds = (block["code"] + block["strand"]).factorize()
            known = np.array([labels.setdefault(kind, len(labels)) for kind in kinds], np.int16)
            return pd.DataFrame(
                {
                    "site": axis.read(block["chrom"], end, path),
                    "fraction": (calls[0] / valid).to_numpy(np.float32),
                    "reads": valid.to_numpy(np.float32),
                    "label": known[numbers],
                }
            )

        rows = self.table.read(_PLACE | ({"valid": _TABBED} if is_spaced else _COUNTS), convert)
        return covered(_deepest(rows, axis, path), min_coverage, axis, path)


def _with_counts(block: pd.DataFrame, path: Path) -> pd.DataFrame:
    fields = pc.split_pattern(pa.array(block["valid"]), " ")
    is_short = pd.Series(np.asarray(pc.list_value_length(fields)) != _WIDTH - _TABBED)
    refuse(block["valid"], is_short, path, f"is cut: {_LAYOUT}. Copy the file again.")
    counts = {name: pc.list_element(fields, at - _TABBED) for name, at in _COUNTS.items()}
    return block.assign(**{name: pd.array(own, dtype="str") for name, own in counts.items()})


def _deepest(rows: pd.DataFrame, axis: Axis, path: Path) -> pd.DataFrame:
    """Each site's row with most reads. It may have one for each motif, and for each strand."""
    sites = rows["site"].to_numpy()
    if (sites[1:] > sites[:-1]).all():
        return rows
    for _, own in rows.groupby("label")["site"]:
        axis.order(own.to_numpy(), path)  # refuses any other repeat
    order = np.lexsort((-rows["reads"].to_numpy(), sites))
    return rows.iloc[order[np.diff(sites[order], prepend=-1) > 0]]


def is_bedmethyl(row: text.Row) -> bool:
    return len(row) > _TABBED and row[_PLACE["strand"]] in ("+", "-", ".")


def open_bedmethyl(path: Path, rows: list[text.Row], line: int, separator: str) -> BedMethyl:
    """`rows` are the first, from `line` on."""
    rows = list(filter(is_bedmethyl, rows))
    if (width := len(" ".join(rows[0]).split())) != _WIDTH:
        raise InputError(
            f"{path}, line {line}: {width} columns, but {_LAYOUT}. Other programs' bedMethyl is "
            "not read: give Bismark's coverage files, or a matrix of fractions."
        )
    codes = dict.fromkeys(row[_PLACE["code"]] for row in rows)
    found = next(filter(None, (re.fullmatch(_CODE, code) for code in codes)), None)
    if found is None:
        raise InputError(
            f"{path} starts with the modifications {listing(codes)}, and no 5mC, whose code is "
            "'m'. Run modkit pileup --cpg on reads that were called for 5mC."
        )
    table = Table(path, separator, [""] * len(rows[0]), line, rows)
    return BedMethyl(table, found[1], rows[0][_PLACE["strand"]] == ".")
