"""A model's CpGs, picked from a matrix that has no sample sheet."""

from pathlib import Path

import numpy as np
import pandas as pd

from methvar.analyses.classifiers.model import Model
from methvar.cohort.settings import Filters
from methvar.errors import InputError, listing
from methvar.io.annotation.align import cpg_ids
from methvar.io.matrix.blocks import matrix_blocks
from methvar.io.matrix.layout import own_layout
from methvar.io.parts import Source
from methvar.progress import logger


def read_cpgs(path: Path, model: Model, source: Source) -> pd.DataFrame:
    """Samples x `model.needs`, NaN where absent or undetected. EPICv2's replicates are averaged."""
    cpgs = model.cpgs
    samples, layout = own_layout(path, source)
    if layout.left_out:
        logger.info(f"Not read as samples: the columns {listing(layout.left_out)}.")
    found, clipped, filters = [], 0, Filters()
    for probes, planes in matrix_blocks(layout):
        clipped += int(np.sum(planes.get("clipped", 0)))
        ids = cpg_ids(pd.Index(probes.to_pandas()))
        wanted = ids.isin(model.needs)
        kept = {name: plane[wanted] for name, plane in planes.items()}
        undetected = kept.get("detection", 0) > np.float32(filters.detection_p)
        failed = undetected | (kept.get("beads", np.inf) < filters.min_beads)
        betas = np.where(failed, np.nan, kept["betas"].astype(float))
        found.append(pd.DataFrame(betas, ids[wanted], samples))
    if clipped:
        logger.info(f"Values just outside 0 to 1, clipped to that range: {clipped:,}.")
    rows = pd.concat(found)
    if not rows.index.isin(cpgs).any():
        raise InputError(
            f"{path} has none of the model's {len(cpgs):,} CpGs ({listing(cpgs, most=3)}); its "
            f"rows have ids such as {listing(ids[:3])}. Give a matrix with a row for each probe, "
            "from a platform that measures them."
        )
    return rows.groupby(level=0).mean().reindex(model.needs).T.astype(np.float32)
