"""What tells a study from another that is sent to the same `outdir`."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from methvar.analyses.methylight import checks as methylight
from methvar.cohort.origin import LOCAL_SOURCES
from methvar.digests import digest
from methvar.workflow.study.load import Study


def identity(study: Study, files: list[str]) -> dict[str, Any]:
    """Paths are as seen from `outdir`, so that a copy of the study's folder has the same ones."""
    outdir, paths = Path(study["outdir"]).resolve(), list(_data_files(study))
    data = [os.path.relpath(path.resolve(), outdir) for path in paths]
    data += [digest(path) for path in paths if path.is_file()]
    for name, cohort in study["cohorts"].items():
        if "geo" in cohort:
            data.append(json.dumps(cohort["geo"]))
        if "simulated" in cohort:
            data += [f"simulated {name}", json.dumps(cohort["simulated"])]
    configs = [Path(file).resolve() for file in files]
    return {
        # Each with the way back, which no longer leads to an `outdir` that is a copy.
        "configs": {os.path.relpath(f, outdir): os.path.relpath(outdir, f.parent) for f in configs},
        "data": data,
    }


def _data_files(study: Study) -> Iterator[Path]:
    for cohort in study["cohorts"].values():
        if "simulated" not in cohort:
            yield from (Path(cohort[key]) for key in (*LOCAL_SOURCES, "samples") if key in cohort)
    for settings in study["methylight"].values():
        yield from map(Path, methylight.files(settings))
