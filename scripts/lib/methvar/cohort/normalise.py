"""Measuring every part of a cohort, at once or in batches: no step looks beyond its own sample."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from methvar.cohort.command import run_command
from methvar.cohort.measure import Measured, measure, require_survivors
from methvar.cohort.origin import Origin
from methvar.errors import placed
from methvar.io.disk_matrix import DiskMatrix
from methvar.stats.blocks import FOR_TRANSFER, blocks


def measure_cohort(
    origin: Origin, folder: Path, threads: int, batch: int = 1, batches: int = 1
) -> list[Measured]:
    """One numbered folder per part. A `batch`, counted from 1, takes its share of every part."""
    folder.mkdir(parents=True, exist_ok=True)
    command, filters, results = origin.settings.command, origin.settings.filters, []
    for number, part in enumerate(origin.parts(), 1):
        share = slice(*(len(part.samples) * edge // batches for edge in (batch - 1, batch)))
        if not part.samples[share]:
            continue
        own, steps = folder / str(number), origin.steps(part.platform)
        # Measuring needs the annotation to normalise, and to find X and Y among intensities.
        needs_annotation = steps or part.source in ("idat", "signals")
        annotation = origin.annotation(part.platform) if needs_annotation else None
        arguments = origin.unedited, annotation, steps, filters, own, threads, share
        if command is None:
            results.append(measure(part, *arguments))
            continue
        with placed("command"):
            returned = run_command(command, part, origin.sheet, own / "command", threads)
            measured = measure(returned, *arguments)
        shutil.rmtree(own / "command")
        results.append(replace(measured, facts=measured.facts | {"source": part.source}))
    return results


def saved_parts(folder: Path) -> list[Measured]:
    return [Measured.load(part) for part in sorted(folder.glob("[0-9]*"))]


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
    spans = blocks(shares[0].matrix.height, len(samples), FOR_TRANSFER)
    rows = (np.hstack([share.matrix.read(span) for share in shares]) for span in spans)
    matrix = DiskMatrix.from_blocks(folder / "betas.npy", rows, len(samples))
    # A batch whose samples all failed has skipped BMIQ.
    facts = max((share.facts for share in shares), key=lambda facts: len(facts["steps"]))
    return Measured(matrix, shares[0].probes, samples, facts)
