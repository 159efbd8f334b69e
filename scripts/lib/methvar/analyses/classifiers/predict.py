"""`methvar predict`: a saved model on a matrix of new samples."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from methvar.analyses.classifiers.calls import classify
from methvar.analyses.classifiers.earlier_calls import require_replaceable
from methvar.analyses.classifiers.model import load_model
from methvar.analyses.classifiers.model_input import read_cpgs
from methvar.errors import InputError, listing
from methvar.io.tables import write_table
from methvar.progress import logger


def _write(calls: pd.DataFrame, output: Path | None) -> None:
    """A file gets its name only once it is whole."""
    try:
        with TemporaryDirectory(dir=output.parent if output else None) as scratch:
            file = Path(scratch) / (output.name if output else "calls.tsv")
            write_table(calls, file)
            if output:
                file.replace(output)
            else:
                sys.stdout.buffer.write(file.read_bytes())  # UTF-8 in any locale
    except BrokenPipeError:  # as under `| head`
        sys.stdout = sys.stderr
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror}. Choose another.") from None


def predict(folder: Path, matrix: Path, m_values: bool, output: Path | None) -> None:
    if output:
        require_replaceable(output)
    model = load_model(folder)
    betas = read_cpgs(matrix, model.cpgs, "m_values" if m_values else "betas")
    calls = classify(model, betas)
    _write(calls, output)
    if model.training.get("simulated"):
        logger.info("This model was trained on simulated data.")
    if absent := list(betas.columns[betas.isna().all()]):
        logger.info(f"No values for {len(absent)} of {len(model.cpgs)} CpGs: {listing(absent)}.")
    withheld = "".join(
        f"; {n:,} withheld: {why}" for why, n in calls["withheld"].value_counts().items()
    )
    logger.info(f"{calls['call'].count():,} of {len(calls):,} samples called{withheld}.")
