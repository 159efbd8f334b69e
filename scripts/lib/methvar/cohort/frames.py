"""A cohort from data frames, with the values, sheet and annotation that its store would have."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa

from methvar.cohort.cohort import annotate, for_comparisons, probe_table
from methvar.cohort.cpgs import CpgMatrix
from methvar.cohort.filters import removal_reasons
from methvar.cohort.measure import Measured
from methvar.cohort.settings import AnnotationFiles, CohortSettings
from methvar.cohort.survey import survey
from methvar.errors import InputError, listing, placed
from methvar.io import text
from methvar.io.annotation.load import Mirrors, load_annotation
from methvar.io.annotation.model import Annotation
from methvar.io.cells import heads_ids
from methvar.io.disk_matrix import DiskMatrix
from methvar.io.formats.frames import as_text
from methvar.io.matrix.blocks import HIGHEST_BETA, LOWEST_BETA
from methvar.io.numbers import without_thousands_marks
from methvar.io.sheet import Sheet, without_missing_marks
from methvar.io.store import InMemory
from methvar.stats.arrays import Array
from methvar.stats.blocks import FOR_TRANSFER, blocks


def _cells(values: pd.Series | pd.Index) -> list[str]:
    """As a file's reader gives them: 1.0 is `1`, True is `TRUE`, and a missing value is empty."""
    column = pd.Series(values.array)
    if column.dtype.kind == "O":  # categories, or numbers and truth values with gaps
        column = column.astype(object).convert_dtypes()
    if column.dtype.kind not in "biufM":
        column = column.astype("str")
    return [text.tidy(cell) for cell in as_text(pa.array(column, from_pandas=True)).to_pylist()]


def _ids(labels: pd.Series | pd.Index, what: str) -> pd.Index:
    ids = pd.Index(_cells(labels), dtype="str")
    if (empty := np.flatnonzero(ids == "")).size:
        raise InputError(f"of the {what}, number {empty[0] + 1:,} is missing. Fill it in.")
    if ids.has_duplicates:
        repeated = listing(ids[ids.duplicated()].unique())
        raise InputError(f"the {what} repeat {repeated}. Keep one of each.")
    return ids


def _has_row_numbers(frame: pd.DataFrame) -> bool:
    """Also where rows have been dropped or reordered since pandas numbered them."""
    return frame.index.name is None and frame.index.dtype.kind in "iu"


def _require_table(frame: object, name: str) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"`{name}` must be a pandas data frame, not {type(frame).__name__}.")
    if frame.empty:
        raise InputError(f"`{name}` is empty: it has the shape {frame.shape}.")
    if frame.index.nlevels > 1 or frame.columns.nlevels > 1:
        raise InputError(f"`{name}` has labels on several levels. Keep only the ids and headings.")


def _fits(column: pd.Series | pd.Index, measured: pd.Index) -> bool:
    """Whether it could hold the sample ids."""
    cells = set(_cells(column))
    return len(cells) == len(column) and cells <= set(measured)


def _indexed_by_id(table: pd.DataFrame, measured: pd.Index) -> pd.DataFrame:
    """Unnamed numbers in the index are ids only if no column is, lest they join by position."""
    if not _has_row_numbers(table):
        return table
    first = table.columns[0]
    fitting = next((name for name, column in table.items() if _fits(column, measured)), None)
    if fitting not in (first, None):
        raise InputError(
            "the sample ids of `samples` must be its first column or a named index. The column "
            f"'{fitting}' fits: make it the index of `samples`."
        )
    if fitting is None and _fits(table.index, measured) and "0" not in measured:
        return table
    return table.set_index(first)


def _sheet(samples: pd.DataFrame, measured: pd.Index) -> Sheet:
    """`measured` are the ids of the matrix's columns."""
    headings = _ids(samples.columns, "headings of `samples`")
    table = _indexed_by_id(samples.set_axis(headings, axis=1), measured)
    name = "sample" if table.index.name is None else str(table.index.name)
    ids = _ids(table.index, f"sample ids of `samples` (its index or first column, '{name}')")
    if name in table and _cells(table[name]) == list(ids):
        table = table.drop(columns=name)
    ids = ids.rename("row" if name in table else name)
    cells = pd.DataFrame({key: _cells(column) for key, column in table.items()}, ids, dtype="str")
    cells = without_thousands_marks(cells, [key for key in cells if not heads_ids(key)])
    factors = table.select_dtypes("category").columns
    sheet = Sheet(cells.sort_index().apply(without_missing_marks), "`samples`")
    return sheet.with_types(dict.fromkeys(factors, "factor"))


def _require_measured(sheet: Sheet, measured: pd.Index, rows: pd.Index) -> None:
    ids = sheet.table.index
    if not len(absent := ids.difference(measured)):
        return
    fitting = [name for name, column in sheet.table.items() if _fits(column, measured)]
    if ids.isin(rows).all():
        remedy = "The matrix has samples in rows: give `betas.T`."
    elif fitting:
        remedy = f"The column '{fitting[0]}' fits: make it the index of `samples`."
    else:
        remedy = (
            f"Its columns are {listing(measured, 3)}. Ids are compared as text, and never matched "
            "by position. Correct them, or drop these rows from `samples`."
        )
    raise InputError(
        f"{len(absent):,} of the {len(ids):,} samples in `samples` have no column in `betas`: "
        f"{listing(absent)}. {remedy}"
    )


def _values(betas: pd.DataFrame, columns: Array) -> Array:
    """Block by block, so that no second matrix in float64 is made."""
    values = np.empty((len(betas), len(columns)), np.float32)
    for span in blocks(len(betas), len(columns), FOR_TRANSFER):
        try:
            values[span] = betas.iloc[span].iloc[:, columns].to_numpy(np.float32, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"`betas` holds something other than numbers ({error}). Use NaN where a value "
                "is missing."
            ) from None
    return values


def _require_betas(values: Array, probes: pd.Index, samples: pd.Index) -> None:
    low, high = (x.reduce(values, axis=None, initial=np.nan) for x in (np.fmin, np.fmax))
    if np.isnan(low):
        raise InputError("`betas` has no values for the samples in `samples`.")
    if low >= LOWEST_BETA and high <= HIGHEST_BETA:
        return
    wrong = (values < LOWEST_BETA) | (values > HIGHEST_BETA)
    row, column = np.unravel_index(wrong.argmax(), wrong.shape)
    if wrong.mean() < 0.02:
        remedy = "Most fit, so correct the others or make them NaN."
    elif low < LOWEST_BETA:
        remedy = "If they are M-values, convert them with `methvar.stats.m_to_beta`."
    else:
        remedy = "If they are percentages, divide them by 100."
    raise InputError(
        f"`betas` runs from {low:.4g} to {high:.4g}, but beta values lie within 0 to 1 (first "
        f"outside: probe '{probes[row]}', sample '{samples[column]}'). {remedy}"
    )


def _annotation(table: pd.DataFrame) -> Annotation:
    """Through a file, so that it may have any layout that a config's annotation may."""
    _require_table(table, "annotation")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "annotation.tsv"
        table.to_csv(path, sep="\t", index=not _has_row_numbers(table), index_label="probe")
        try:
            files = AnnotationFiles(probes=(str(path),))
            read = load_annotation(files, None, (), Mirrors("", ""), Path)  # fetches nothing
        except InputError as error:
            messages = (message.replace(str(path), "`annotation`") for message in error.args)
            raise InputError(*messages) from None
    return Annotation(read.probes, build=read.build, sources=["the data frame"])


def from_frames(
    betas: pd.DataFrame,
    samples: pd.DataFrame,
    annotation: pd.DataFrame | None,
    settings: CohortSettings,
) -> InMemory:
    """Takes the steps that `store_cohort` takes for a matrix of betas under default settings."""
    _require_table(betas, "betas")
    _require_table(samples, "samples")
    if _has_row_numbers(betas) and betas.dtypes.iloc[0].kind == "O":
        betas = betas.iloc[:, 1:].set_axis(betas.iloc[:, 0].array)
    measured = _ids(betas.columns, "column names of `betas`")
    probes = _ids(betas.index, "row names of `betas`")
    sheet = _sheet(samples, measured)
    with placed("column_types"):
        sheet = sheet.with_types(settings.column_types)
    _require_measured(sheet, measured, probes)
    ids = sheet.table.index
    if (is_summary := probes.str.fullmatch(text.SUMMARY_ROW)).any():
        betas, probes = betas[~is_summary], probes[~is_summary]
    values = _values(betas, measured.get_indexer(ids))
    _require_betas(values, probes, ids)

    given = cast(DiskMatrix, InMemory(values.clip(0, 1, out=values)))  # only `take` is called
    matrix = CpgMatrix([Measured(given, probes, pd.DataFrame({"removed": None}, ids), {})])
    source = None if annotation is None else _annotation(annotation)
    described, about_annotation = annotate([source], matrix.probes)
    found = survey(matrix, described.get("chrom", pd.Series("", described.index)), 1)
    rows = np.flatnonzero(removal_reasons(matrix.probes, described, found.missing, settings).isna())
    return InMemory(
        matrix.read(rows),
        sheet,
        probe_table(matrix.probes, described).iloc[rows].set_index("probe"),
        annotation=about_annotation,
        measurements=for_comparisons(found.samples),
    )
