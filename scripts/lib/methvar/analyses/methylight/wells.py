"""PMR from a table with a row per well."""

import numpy as np
import pandas as pd

from methvar.analyses.methylight.assay import Assay, Dna, chosen_markers
from methvar.analyses.methylight.columns import TABLES
from methvar.analyses.methylight.curves import doubtful, quantities, standard_curves
from methvar.analyses.methylight.qpcr import Rows, has_no_signal
from methvar.analyses.methylight.settings import MethylightSettings, Wells
from methvar.errors import InputError, listing
from methvar.io.cells import find
from methvar.io.text import folded

_ID_HEADINGS = ("sample", "sample name", "sample id")
_MOST_CYCLES = 70


def _ids(rows: Rows, settings: MethylightSettings) -> pd.Series:
    """The sample ids. A usual heading beats the first column, often the well's position."""
    usual = next(filter(rows.has, _ID_HEADINGS), rows.table.columns[0])
    return rows.column(usual if settings.sample_id is None else settings.sample_id)


def _readings(rows: Rows, own: Wells) -> pd.DataFrame:
    """With no signal, a well's Ct is infinite and its quantity 0."""
    wells = pd.DataFrame(np.nan, rows.table.index, ["ct", "quantity", "known"])
    if own.ct is not None:
        ct = rows.amounts(own.ct, no_signal=np.inf)
        rows.refuse(
            rows.column(own.ct),
            (ct == 0) | (np.isfinite(ct) & (ct > _MOST_CYCLES)),
            f"is no Ct between 0 and {_MOST_CYCLES}. Write Undetermined for no signal.",
        )
        wells["ct"] = ct.mask(ct > (own.max_ct or np.inf), np.inf)
    if own.quantity is not None:
        wells["quantity"] = rows.amounts(own.quantity, no_signal=0)
    if own.standard_quantity is not None:
        wells["known"] = rows.amounts(own.standard_quantity, no_signal=np.nan)
    wells.loc[np.isinf(wells["ct"]), "quantity"] = 0
    return wells


def _wells(rows: Rows, ids: pd.Series, own: Wells) -> pd.DataFrame:
    wells = _readings(rows, own).assign(sample=ids, marker=rows.labels(own.target))
    wells["plate"] = rows.labels(own.plate) if own.plate is not None else ""
    wells["blank"] = ids.map(folded).isin([folded(str(name)) for name in own.blanks])
    wells["standard"] = wells["known"] > 0
    if own.task is not None:
        task = rows.column(own.task).map(folded)
        wells["blank"] |= task.str.startswith(("ntc", "neg"))
        wells["standard"] = task.str.startswith(("standard", "std"))
        wells["known"] = wells["known"].where(wells["standard"])
    measured = wells[["ct", "quantity"]].notna().any(axis=1)
    # Some instruments write no signal as NaN, N/A or nothing. Their blank wells reveal this.
    empty = ~measured & (wells["marker"] != "")
    readings = (rows.column(name) for name in (own.ct, own.quantity) if name is not None)
    says_so = any(has_no_signal(cells).any() for cells in readings)
    wells["empty_is_silent"] = empty & (not says_so and (empty & wells["blank"]).any())
    wells.loc[wells["empty_is_silent"], ["ct", "quantity"]] = np.inf, 0
    unlabelled = (wells["marker"] == "") & (ids != "") & measured
    rows.refuse(rows.column(own.target), unlabelled, "is no target. Fill it in or remove the row.")
    return wells[wells["marker"] != ""]


def _relative(means: pd.Series, references: list[str], path: str) -> pd.DataFrame:
    """Samples × targets: each quantity over the methylated reference's on the same plate."""
    is_reference = means.index.get_level_values("sample").isin(references)
    samples = means[~is_reference].dropna()
    reference = means[is_reference].groupby(["plate", "marker"]).mean()
    reference = reference.reindex(samples.index.droplevel("sample"))
    for plate, marker in reference.index[~(reference > 0)]:
        raise InputError(
            f"{path}: the methylated reference {listing(references)} has no signal for '{marker}'"
            + (f" on plate '{plate}'" if plate else "")
            + ", so PMR is undefined. Add its wells, or name the target under `exclude`."
        )
    return (samples / reference.to_numpy()).groupby(["sample", "marker"]).mean().unstack()


def _notes(wells: pd.DataFrame, unknown: pd.DataFrame, curves: pd.DataFrame) -> list[str]:
    silent, empty = unknown["quantity"] == 0, unknown["empty_is_silent"]
    nameless = (wells["sample"] == "") & ~wells["standard"] & ~wells["blank"]
    counts = {
        "Wells with no signal count as no copies, also in the mean of replicates": silent,
        "Empty readings count as no signal, because blank wells read the same": empty,
        "Wells with an empty reading were left out (if they gave no signal, write Undetermined, "
        "or PMR will be too high)": unknown["quantity"].isna(),
        "Wells that name no sample were left out": nameless,
    }
    contaminated = wells.loc[wells["blank"] & (wells["quantity"] > 0), "marker"].unique()
    poor = doubtful(curves)
    names = {
        "A blank well gave a signal, which may mean contamination, for": contaminated,
        "The standard curve has an efficiency outside 80 to 120%, or R² under 0.98, for": poor,
    }
    return [
        *(f"{what}: {found.sum():,}." for what, found in counts.items() if found.any()),
        *(f"{what} {listing(sorted(found))}." for what, found in names.items() if len(found)),
    ]


def _dna(control: pd.DataFrame, curves: pd.DataFrame, name: str) -> Dna:
    if curves.loc[curves["marker"] == name, "intercept"].isna().any():
        ct = control["ct"].replace(np.inf, np.nan)
        return Dna(ct.groupby(control["sample"]).mean(), f"{name} Ct", is_ct=True)
    return Dna(control.groupby("sample")["quantity"].mean(), f"{name} quantity")


def read_wells(rows: Rows, settings: MethylightSettings, own: Wells) -> Assay:
    ids = _ids(rows, settings)
    wells = _wells(rows, ids, own)
    targets, no_target = sorted(wells["marker"].unique()), f"{rows.path} has no target"
    control = find(own.control, targets, f"wells.control: {no_target}")
    others = [name for name in targets if name != control]
    markers = chosen_markers(settings, others, others, no_target)
    no_sample = f"wells.methylated_reference: column '{ids.name}' of {rows.path} has no sample"
    references = [find(name, ids.unique(), no_sample) for name in own.methylated_reference]

    curves = TABLES.frame("curves.tsv")
    if own.quantity is None:
        curves = standard_curves(wells, [control, *markers], own, settings.table)
        wells["quantity"] = quantities(wells, curves)
    wells = wells[wells["marker"].isin([control, *markers])]
    is_reference = wells["sample"].isin(references)
    is_unknown = ~(wells["standard"] | wells["blank"] | is_reference) & (wells["sample"] != "")
    unknown = wells[is_unknown]
    if unknown["quantity"].isna().all():
        raise InputError(
            f"{rows.path} has readings only for standards, blanks and the reference. If every "
            "well has a `standard_quantity`, name the column that marks standards as `task`."
        )
    # Standards may be dilutions of the reference; they stand in for it only if it has no wells.
    keys = ["plate", "marker", "sample"]
    means = wells[is_unknown | (is_reference & ~wells["standard"])].groupby(keys)["quantity"].mean()
    means = means.combine_first(wells[is_reference].groupby(keys)["quantity"].mean())
    sheet = rows.sheet(ids[unknown.index], [*settings.model_columns, *settings.dna_columns])
    relative = _relative(means, references, rows.path)
    relative = relative.reindex(index=sheet.table.index, columns=[control, *markers])
    input_dna = relative[control].where(relative[control] > 0)
    notes = _notes(wells, unknown, curves)
    if len(failed := input_dna.index[input_dna.isna()]):
        notes.append(f"With no signal for {control}, these have no PMR: {listing(failed)}.")
    controls = unknown[unknown["marker"] == control]
    dna = None if settings.dna_columns else _dna(controls, curves, control)
    return Assay(100 * relative[markers].div(input_dna, axis=0), sheet, dna, notes, curves)
