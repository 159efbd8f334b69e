"""From the settings to measurements and a model. The config check calls this too."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from methvar.analyses.methylight.assay import Assay, read_dna
from methvar.analyses.methylight.qpcr import Rows, read_rows
from methvar.analyses.methylight.settings import MethylightSettings
from methvar.analyses.methylight.simulated import SIMULATED, simulated_rows
from methvar.analyses.methylight.wells import read_wells
from methvar.analyses.methylight.wide import read_pmr
from methvar.engine.design import Design
from methvar.engine.from_sheet import build_design
from methvar.engine.settings import DesignSettings
from methvar.errors import InputError, listing, placed
from methvar.io import sheet_edits
from methvar.io.numbers import without_point
from methvar.io.sheet import Sheet, read_sheet


def _with_sheet(assay: Assay, path: Path) -> Assay:
    """The sheet says which samples take part, and its columns come before the table's."""
    sheet = read_sheet(path)
    ids, measured = sheet.table.index, assay.pmr.index
    for plain in (str.casefold, without_point):
        if ids.map(plain).is_unique and measured.map(plain).is_unique:
            spelling = dict(zip(measured.map(plain), measured, strict=True))
            ids = pd.Index([spelling.get(plain(name), name) for name in ids], name=ids.name)
    if len(absent := ids.difference(measured)):
        raise InputError(
            f"{path} lists {listing(absent)}, but {assay.sheet.path} has only {listing(measured)}. "
            "Correct the ids, remove those rows, or name the table's column with `sample_id`."
        )
    own = assay.sheet.table.drop(columns=[*sheet.table.columns, ids.name], errors="ignore")
    table = sheet.table.set_axis(ids).join(own).sort_index()
    unlisted = measured.difference(ids)
    if len(unlisted):
        assay.notes.append(f"Not in the sample sheet, and left out: {listing(unlisted)}.")
    return replace(assay, sheet=Sheet(table, sheet.path))


def load(settings: MethylightSettings, seed: int) -> tuple[Assay, Design]:
    table = settings.table
    rows = simulated_rows(seed) if table == SIMULATED else read_rows(Path(table))
    assay = (
        read_wells(rows, settings, settings.wells) if settings.wells else read_pmr(rows, settings)
    )
    if settings.samples:
        with placed("samples"):
            assay = _with_sheet(assay, Path(settings.samples))
    with placed("recode"):
        sheet = sheet_edits.recoded(assay.sheet, settings.recode)
    with placed("column_types"):
        assay = replace(assay, sheet=sheet.with_types(settings.column_types))
    if assay.dna is None and settings.dna_columns:
        cells = assay.sheet.column(*settings.dna_columns).fillna("").to_frame()
        rows = Rows(cells, assay.sheet.path, "sample")
        assay = replace(assay, dna=read_dna(rows, cells.index.to_series(), settings))
    design = build_design(DesignSettings.of(settings), assay.sheet, keep_repeats=True)
    if assay.dna is None:
        return assay, design
    # Every method gets the same samples, so that their results can be compared.
    unknown = assay.dna.values.reindex(design.samples.index).isna()
    if unknown.any():
        why = {f"no value for {assay.dna.label}": list(unknown.index[unknown])}
        design = with_samples(replace(design, left_out=design.left_out | why), ~unknown)
    return assay, design


def with_samples(design: Design, keep: pd.Series) -> Design:
    """In a paired design, a sample that is dropped takes its partner along."""
    if design.paired:
        keep = keep.groupby(design.samples["patient"]).transform("all")
    return design.subset(keep.to_numpy())
