"""Matching an annotation to a cohort's probes."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from methvar.errors import InputError, listing
from methvar.io.annotation.model import FLAGS, Annotation
from methvar.io.annotation.spellings import SNP_ID
from methvar.stats.arrays import Array

LEAST_COVERAGE = 0.8
# Strand (top or bottom), converted or opposite, design, and the number of the replicate.
_SUFFIX = r"_[TB][CO][12]\d+$"
_ADDRESSES = ["address_a", "address_b"]


def cpg_ids(probes: pd.Index) -> pd.Index:
    """Without EPICv2's replicate suffixes: cg00002033_TC11 becomes cg00002033."""
    ids = probes.astype("str")
    if not ids.str.contains("_", regex=False).any():
        return ids
    is_array_id = ids.str.startswith(("cg", "ch.", "rs", "nv"))
    return ids.str.replace(_SUFFIX, "", regex=True).where(is_array_id, ids)


def places(probes: pd.Index, among: pd.Index) -> Array:
    """Where each id first occurs, or -1. Unlike `get_indexer`, it makes no Python strings."""
    wanted, known = (pa.array(ids.astype("str"), pa.large_string()) for ids in (probes, among))
    return np.array(pc.index_in(wanted, known).fill_null(-1))


def _rows_at(table: pd.DataFrame, at: Array, index: pd.Index) -> pd.DataFrame:
    """Rows by position, missing at -1. No column may be of plain booleans."""
    columns = {name: table[name].array.take(at, allow_fill=True) for name in table}
    return pd.DataFrame(columns, index)


def listed(probes: pd.Index, ids: pd.Index) -> Array:
    """Which probes are among `ids`. An id without a suffix stands for all its replicates."""
    exact = places(probes, ids) >= 0
    return exact | (places(cpg_ids(probes), ids) >= 0) | (places(probes, cpg_ids(ids)) >= 0)


def matched(known: pd.DataFrame, probes: pd.Index) -> pd.DataFrame:
    """A row of `known` for each probe: its own, or else that of a replicate of its CpG."""
    flags = [flag for flag in FLAGS if flag in known]
    exact = places(probes, known.index)
    inexact = exact < 0
    wanted, cpgs = cpg_ids(probes[inexact]), cpg_ids(known.index)
    is_unplaced = known["pos"].isna().to_numpy() if "pos" in known else np.zeros(len(known))
    order = np.argsort(is_unplaced, kind="stable")  # a replicate with a position comes first
    at = exact.copy()
    at[inexact] = np.append(order, -1)[places(wanted, cpgs[order])]
    table = _rows_at(known.drop(columns=flags), at, probes)
    for name in table.columns.intersection(_ADDRESSES):  # a replicate has beads of its own
        table[name] = table[name].mask(inexact)
    for flag in flags:
        is_set = known[flag].to_numpy(dtype=bool)
        values = np.append(is_set, False)[exact]
        values[inexact] = places(wanted, cpgs[is_set]) >= 0
        table[flag] = values
    return table


def is_described(probes: pd.DataFrame) -> pd.Series:
    """Whether more than a probe's flags is known."""
    return probes.drop(columns=list(FLAGS), errors="ignore").notna().any(axis=1)


def aligned(annotation: Annotation, probes: pd.Index) -> pd.DataFrame:
    """One row per probe, in order."""
    table = matched(annotation.probes, probes)
    table["annotated"] = is_described(table)
    return table


def _counted(table: pd.DataFrame) -> pd.Series:
    """`annotated`, without the SNP probes, which many annotations leave out."""
    return table["annotated"][~table.index.astype("str").str.match(SNP_ID)]


def coverage(table: pd.DataFrame) -> float:
    """The share of an `aligned` table's probes that are annotated."""
    counted = _counted(table)
    return float(counted.mean()) if len(counted) else 1.0


def require_coverage(table: pd.DataFrame, annotation: Annotation) -> None:
    if annotation.probes.columns.isin(FLAGS).all() or coverage(table) >= LEAST_COVERAGE:
        return
    counted = _counted(table)
    raise InputError(
        f"the annotation ({', '.join(annotation.sources)}) covers {counted.sum():,} of the "
        f"cohort's {len(counted):,} probes ({coverage(table):.1%}), and {LEAST_COVERAGE:.0%} is "
        f"the least accepted. It lacks {listing(counted.index[~counted], most=3)}. Check "
        "`platform`, or add a file for this array to `annotation: probes`."
    )


def is_genotype(probes: pd.Index) -> Array:
    return probes.str.fullmatch(r"rs\d+(_\w+)?")


def is_not_cpg(probes: pd.Index) -> Array:
    """Genotypes, EPICv2's variant probes and controls. Their spread would pass as variability."""
    return is_genotype(probes) | probes.str.match(r"nv-GRCh|ctl_\d")
