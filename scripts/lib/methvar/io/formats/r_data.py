"""The matrix or data frame in an .rds or .RData file.

rdata parses the file. Its own conversion is not used, since that knows no dates or 64-bit integers.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from methvar.errors import InputError, listing
from methvar.io.formats import opening
from methvar.io.formats.frames import PROBE, Frame, as_text, rows_per_batch

MAX_BYTES, MAX_STRINGS = 2**31, 10_000_000  # parsing takes 4 bytes a byte, and 400 a string
_ASCII_STRING = b"\x00\x04\x00\x09"  # what precedes each
_LATIN1 = 1 << 2
_VECTORS = ("LGL", "INT", "REAL", "STR")
_AS_PARQUET = (
    "the most that is read from an R file. Save the table as Parquet, which is read in pieces: "
    "arrow::write_parquet(data.frame(probe = rownames(x), x, check.names = FALSE), 'betas.parquet')"
)
_SUMMARIZED = "SummarizedExperiment::assay(x)", "as.data.frame(SummarizedExperiment::colData(x))"
_EXPORTS = {  # of the betas and of the sheet, by the package that defines the class
    "minfi": ("minfi::getBeta(x)", "as.data.frame(minfi::pData(x))"),
    "SummarizedExperiment": _SUMMARIZED,
    "Biobase": ("Biobase::exprs(x)", "Biobase::pData(x)"),
    "methylumi": ("methylumi::betas(x)", "Biobase::pData(x)"),
    "RnBeads": ("RnBeads::meth(x, row.names = TRUE)", "RnBeads::pheno(x)"),
}

RObject = Any


def _kind(thing: RObject) -> str:
    return thing.info.type.name


def _string(char: RObject) -> str | None:
    if char.value is None:
        return None
    return char.value.decode("cp1252" if char.info.gp & _LATIN1 else "utf-8", "replace")


def _strings(vector: RObject | None) -> list[Any]:
    if vector is None or vector.value is None:
        return []
    if _kind(vector) == "STR":
        return list(map(_string, vector.value))
    return as_text(_cells(vector)).to_pylist()


def _pairs(pair: RObject | None) -> dict[str, RObject]:
    """An object's attributes, or the objects of an .RData."""
    found = {}
    while pair is not None and _kind(pair) == "LIST":
        name = _string((pair.tag.referenced_object or pair.tag).value)
        found[str(name)], pair = pair.value
    return found


def _classes(thing: RObject) -> list[str]:
    return _strings(_pairs(thing.attributes).get("class"))


def _cells(vector: RObject) -> pa.Array:
    if _kind(vector) == "STR":
        return pa.array(_strings(vector), pa.string())
    attributes, classes = _pairs(vector.attributes), _classes(vector)
    if "integer64" in classes:  # how data.table keeps chip barcodes
        numbers = vector.value.view(np.int64)
        return pa.array(numbers, mask=numbers == np.iinfo(np.int64).min)
    cells = pa.array(vector.value, from_pandas=True)
    if "factor" in classes:
        return _cells(attributes["levels"]).take(pc.subtract(cells, 1))
    if {"Date", "POSIXct"} & set(classes):
        moments = pd.to_datetime(
            cells.to_pandas(), unit="D" if "Date" in classes else "s", utc=True
        )
        zone = next(iter(_strings(attributes.get("tzone"))), "")
        return pa.array(moments.dt.tz_convert(zone or "UTC"))
    return cells


def _frame(names: list[str], height: int, column: Callable[[int], pa.Array]) -> Frame:
    def columns(places: Sequence[int]) -> list[pa.Array]:
        return [column(at) for at in places]

    def batches() -> Iterator[list[pa.Array]]:
        every, step = columns(range(len(names))), rows_per_batch(len(names))
        for start in range(0, height, step):
            yield [cells.slice(start, step) for cells in every]

    return Frame(names, height, batches, columns)


def _matrix(thing: RObject, place: str) -> Frame:
    attributes = _pairs(thing.attributes)
    labels = attributes["dimnames"].value if "dimnames" in attributes else [None, None]
    (rows, names), height = map(_strings, labels), int(attributes["dim"].value[0])
    if not names or not (rows or _kind(thing) == "STR"):
        raise InputError(
            f"{place} lacks {'row' if names else 'column'} names. Give it the ids of its probes "
            "and samples with rownames() and colnames()."
        )
    cells, first = _cells(thing), [pa.array(rows, pa.string())] if rows else []

    def column(at: int) -> pa.Array:
        return first[0] if at < len(first) else cells.slice((at - len(first)) * height, height)

    return _frame([""] * len(first) + [name or "" for name in names], height, column)


def _data_frame(thing: RObject, place: str) -> Frame:
    attributes = _pairs(thing.attributes)
    names, vectors = [name or "" for name in _strings(attributes.get("names"))], list(thing.value)
    rows = attributes["row.names"]
    # R saves the row names 1 to n as NA and n.
    if _kind(rows) == "INT" and np.ma.is_masked(rows.value):
        height = abs(int(rows.value[1]))
    else:
        height, names, vectors = len(rows.value), ["", *names], [rows, *vectors]
    if not height or not vectors:
        raise InputError(f"{place} is an empty data frame.")
    odd = [
        name
        for name, vector in zip(names, vectors, strict=True)
        if _kind(vector) not in _VECTORS or len(vector.value) != height
    ]
    if odd:
        raise InputError(
            f"{place}: the columns {listing(odd)} hold lists or tables. Save it without them."
        )
    return _frame(names, height, lambda at: _cells(vectors[at]))


def _members(thing: RObject, name: str = "") -> Iterator[tuple[str, RObject]]:
    """What a workspace or a list holds, by the name that R would reach it with."""
    if _kind(thing) == "LIST" and not name:
        for own, member in _pairs(thing).items():
            yield from _members(member, own)
    elif _kind(thing) == "VEC" and not _classes(thing):
        names = _strings(_pairs(thing.attributes).get("names"))
        for at, member in enumerate(thing.value):
            step = f"${names[at]}" if names and names[at] else f"[[{at + 1}]]"
            yield from _members(member, (name or "x") + step)
    else:
        yield name or "x", thing


def _is_matrix(thing: RObject) -> bool:
    shape = _pairs(thing.attributes).get("dim")
    return _kind(thing) in _VECTORS and shape is not None and len(shape.value) == 2


def _names_probes(table: RObject) -> bool:
    attributes = _pairs(table.attributes)
    labels = [attributes[name] for name in ("names", "row.names") if name in attributes]
    if "dimnames" in attributes:
        labels += attributes["dimnames"].value
    elif _kind(table) == "VEC":
        labels += table.value[:1]
    firsts = (islice(own.value, 20) for own in labels if _kind(own) == "STR")
    return any(PROBE.fullmatch(_string(char) or "") for chars in firsts for char in chars)


def _no_table(members: dict[str, RObject], path: Path) -> InputError:
    for name, thing in members.items():
        if _kind(thing) == "S4":
            label = _pairs(thing.attributes)["class"]
            package = "".join(_strings(_pairs(label.attributes).get("package")))
            lines = _EXPORTS.get(package, ("as.matrix(x)", "as.data.frame(x)"))
            betas, sheet = (line.replace("(x", f"({name}") for line in lines)
            return InputError(
                f"{path} holds an S4 object of class {_strings(label)[0]}, which only R can open. "
                f"Load it there as {name}, and export its matrix with saveRDS({betas}, "
                f"'betas.rds'), or its sheet with saveRDS({sheet}, 'samples.rds')."
            )
    held = [f"{name} ({(_classes(own) or ['no table'])[0]})" for name, own in members.items()]
    return InputError(
        f"{path} holds no matrix or data frame, only {listing(held)}. Save one with saveRDS()."
    )


@lru_cache(maxsize=2)  # a matrix is opened for its header and again for its rows
def _parsed(path: Path, version: tuple[int, int]) -> dict[str, RObject]:
    from rdata.parser import DEFAULT_ALTREP_MAP, parse_data  # slow to import

    content = opening.whole(path, MAX_BYTES, _AS_PARQUET).getvalue()
    if content.count(_ASCII_STRING) > MAX_STRINGS:
        raise InputError(
            f"{path} holds over {MAX_STRINGS:,} pieces of text. If they are a matrix's values, "
            "make them numbers, with the probes' ids as row names."
        )
    # R saves as.character(numbers) as the numbers. They stay so, as rdata would spell NA 'nan'.
    makers = {**DEFAULT_ALTREP_MAP, b"deferred_string": DEFAULT_ALTREP_MAP[b"wrap_real"]}
    with warnings.catch_warnings(action="ignore"):
        return dict(_members(parse_data(content, altrep_constructor_dict=makers).object))


def forget() -> None:
    """Empties the cache of parsed files, which can hold gigabytes."""
    _parsed.cache_clear()


def open_r_data(path: Path, is_sheet: bool) -> Frame:
    """Of several tables, a sheet is the only one without probes, and a matrix the only one with."""
    with opening.reading(path, "save just the table, with saveRDS()"):
        members = _parsed(path.resolve(), (path.stat().st_size, path.stat().st_mtime_ns))
        tables = {n: t for n, t in members.items() if _is_matrix(t) or "data.frame" in _classes(t)}
        fitting = [name for name, table in tables.items() if _names_probes(table) != is_sheet]
        if not tables or (not fitting and any(_kind(own) == "S4" for own in members.values())):
            raise _no_table(members, path)
        name, *others = fitting or tables
        if others:
            raise InputError(
                f"{path} holds several tables: {listing([name, *others])}. In R, save the one you "
                f"mean by itself, as in saveRDS({name}, 'table.rds')."
            )
        place = f"{path}, object {name}" if len(members) > 1 else str(path)
        return (_matrix if _is_matrix(tables[name]) else _data_frame)(tables[name], place)
