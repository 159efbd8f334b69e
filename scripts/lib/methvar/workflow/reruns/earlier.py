"""Gives a job its earlier results back, where it would only make the same ones again."""

import logging
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from methvar.digests import digest
from methvar.io.files import STATE, whole_or_absent
from methvar.workflow.reruns.records import Records


def previous_folder(outdir: Path) -> Path:
    """Holds the results that a run replaces, until it has made the report."""
    return outdir / STATE / "previous"


def link_or_copy(file: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    to.unlink(missing_ok=True)
    try:
        os.link(file, to)
    except OSError:  # the file system has no hard links
        with whole_or_absent(to) as copy:
            shutil.copy2(file, copy)


class Earlier:
    def __init__(self, snakemake: Any) -> None:
        self._job, self._records = snakemake, Records(Path(snakemake.config["outdir"]))

    def path(self, file: str | Path) -> Path:
        return previous_folder(self._records.outdir) / self._records.name(file)

    def restore(
        self, despite: Iterable[str] = (), is_same: Callable[[], bool] = lambda: True
    ) -> bool:
        """If the same code and settings made them, from the same inputs.

        Inputs named in `despite` may have changed. Their earlier versions are then at `path`, and
        `is_same` says whether they give what the new ones would.
        """
        records, job, changed = self._records, self._job, list(despite)
        made = [record for output in job.output if (record := records.of(output))]
        if not job.input or len(made) < len(job.output):
            return False
        files = {records.outdir / x: held for own in made for x, held in own["files"].items()}
        if not all(self.path(file).is_file() for file in [*files, *map(Path, changed)]):
            return False
        recipe = records.recipe(job, {file: digest(self.path(file)) for file in changed})
        if any(record["recipe"] != recipe for record in made) or not is_same():
            return False
        if any(digest(self.path(file)) != held for file, held in files.items()):
            return False
        for folder in (Path(x) for x in job.output if Path(x) not in files):
            folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            link_or_copy(self.path(file), file)
        logging.getLogger("methvar").info("its results would be the same, and are kept")
        return True
