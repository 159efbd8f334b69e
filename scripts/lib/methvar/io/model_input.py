"""A model's CpGs, picked from a matrix that has no sample sheet."""

from pathlib import Path

import numpy as np
import pandas as pd

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.annotation.align import cpg_ids
from methvar.io.matrix import matrix_blocks
from methvar.io.matrix_layout import read_layout, table_start
from methvar.io.parts import Source
from methvar.io.sheet import Sheet
from methvar.progress import logger

# The defaults of a cohort's `filters`.
_DETECTION_P, _MIN_BEADS = np.float32(0.01), 3


def _samples(path: Path) -> list[str]:
    """The columns of numbers; only those headed as betas, if any are."""
    table = table_start(path, set())

    def holds_values(at: int) -> bool:
        cells = [cell for cell in table.cells([at]) if not text.is_missing(cell)]
        if at < table.probe_column and all(cell.isdigit() for cell in cells):  # row numbers
            return False
        return 2 * sum(text.as_number(cell.rstrip("%")) is None for cell in cells) <= len(cells)

    names = {at: name for at, (name, measure) in table.columns.items() if measure == "values"}
    headed = [at for at, name in names.items() if name != table.header[at]]
    plain = [at for at in names if holds_values(at)]
    if not headed and not plain:
        raise InputError(
            f"{path} has no column of beta values. A matrix has a header row of sample ids, then "
            "a row per probe with its id first."
        )
    return list(dict.fromkeys(names[at] for at in headed or plain))


def read_cpgs(path: Path, cpgs: list[str], source: Source) -> pd.DataFrame:
    """Samples x `cpgs`, NaN where absent or undetected. EPICv2's replicates are averaged."""
    samples = _samples(path)
    layout = read_layout(path, Sheet(pd.DataFrame(index=samples), str(path)), source)
    if layout.left_out:
        logger.info(f"Not read as samples: the columns {listing(layout.left_out)}.")
    found = []
    for probes, planes in matrix_blocks(layout):
        ids = cpg_ids(pd.Index(probes.to_pandas()))
        wanted = ids.isin(cpgs)
        kept = {name: plane[wanted] for name, plane in planes.items()}
        failed = (kept.get("detection", 0) > _DETECTION_P) | (
            kept.get("beads", np.inf) < _MIN_BEADS
        )
        betas = np.where(failed, np.nan, kept["betas"].astype(float))
        found.append(pd.DataFrame(betas, ids[wanted], samples))
    rows = pd.concat(found)
    if rows.empty:
        raise InputError(
            f"{path} has none of the model's {len(cpgs)} CpGs ({listing(cpgs, most=3)}); its rows "
            f"have ids such as {listing(ids[:3])}. Give a matrix with a row for each probe, from "
            "a platform that measures them."
        )
    return rows.groupby(level=0).mean().reindex(cpgs).T.astype(np.float32)
