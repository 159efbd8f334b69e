"""Notes of the outputs that are being written, by which the next run finds a killed job's.

Snakemake's own notes are in the working folder, where a run from another folder misses them.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from methvar.faults.locks import STATE, locked

PARTIAL = ".partial-"
_SCRATCH = (f"{PARTIAL}*", ".averages-*")


def notes(outdir: Path) -> list[Path]:
    return list((outdir / STATE / "unfinished").glob("*.json"))


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def writing(outdir: Path, job: str, outputs: Iterable[str]) -> Iterator[None]:
    """The note stays unless the block ends well."""
    path = outdir / STATE / "unfinished" / f"{job}.json"
    note = locked(path, wait=True)
    assert note is not None
    with note:
        note.truncate(0)
        json.dump([os.path.relpath(output, outdir) for output in outputs], note)
        note.flush()
        yield
        path.unlink(missing_ok=True)


def discard_unfinished(outdir: Path) -> None:
    """Spares a job that has outlived its run and is still writing."""
    for path in notes(outdir):
        if (note := locked(path)) is None:
            continue
        with note:
            note.seek(0)
            # A note that is cut short is from a job that had written nothing yet.
            with suppress(json.JSONDecodeError):
                _discard(outdir, map(Path, json.load(note)))
            path.unlink()


def _discard(outdir: Path, outputs: Iterable[Path]) -> None:
    for output in outputs:
        if output.parts and not output.is_absolute() and ".." not in output.parts:
            folder = (outdir / output).parent
            for path in [outdir / output, *(left for s in _SCRATCH for left in folder.glob(s))]:
                remove(path)
