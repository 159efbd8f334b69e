"""Measuring a large cohort in batches of samples. No step looks beyond its own sample."""

from pathlib import Path

import numpy as np
import pandas as pd

from methvar.cohort.measure import Measured, measure, require_survivors
from methvar.cohort.normalise import annotation_for
from methvar.cohort.origin import Origin
from methvar.io.disk_matrix import DiskMatrix
from methvar.stats.blocks import spans

_VALUES_PER_BLOCK = 2**22


def measure_batch(
    origin: Origin, number: int, batches: int, folder: Path, threads: int
) -> list[Measured]:
    """Takes its share of every part. `number` counts from 1."""
    folder.mkdir(parents=True, exist_ok=True)
    results = []
    for index, part in enumerate(origin.parts(), 1):
        share = slice(*(len(part.samples) * edge // batches for edge in (number - 1, number)))
        if part.samples[share]:
            steps, own = origin.steps(part.platform), folder / str(index)
            annotation = annotation_for(origin, part)
            filters = origin.settings["filters"]
            results.append(
                measure(part, origin.unedited, annotation, steps, filters, own, threads, share)
            )
    return results


def join_batches(batches: list[Path], folder: Path) -> list[Measured]:
    """What measuring the whole cohort at once would have put in `folder`."""
    parts = sorted({part.name for batch in batches for part in batch.glob("[0-9]*")})
    return [
        _joined([Measured.load(b / part) for b in batches if (b / part).is_dir()], folder / part)
        for part in parts
    ]


def _joined(shares: list[Measured], folder: Path) -> Measured:
    samples = pd.concat([share.samples for share in shares])
    require_survivors(samples)
    folder.mkdir(parents=True)
    rows = spans(shares[0].matrix.height, max(1, _VALUES_PER_BLOCK // len(samples)))
    blocks = (np.hstack([share.matrix.read(span) for share in shares]) for span in rows)
    matrix = DiskMatrix.from_blocks(folder / "betas.npy", blocks, len(samples))
    # A batch whose samples all failed has skipped BMIQ.
    facts = max((share.facts for share in shares), key=lambda facts: len(facts["steps"]))
    return Measured(matrix, shares[0].probes, samples, facts)
