"""All that the rules need to know of a study, as JSON, so that they need none of our libraries.

As a program, it reads a pickled config and its files' names, and prints the plan.
"""

import json
import os
import pickle
import sys
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from methvar.analyses.methylight import checks as methylight
from methvar.analyses.modules import checks as modules
from methvar.analyses.progression.checks import stage_settings
from methvar.digests import fingerprint, remembered
from methvar.errors import InputError, explain, placed
from methvar.io.store import FILES
from methvar.workflow.sections import entries
from methvar.workflow.study.cohorts import check_own_file
from methvar.workflow.study.identity import identity
from methvar.workflow.study.load import Study, load_study


@remembered()
def plan(config: Mapping[str, Any], files: list[str]) -> str:
    study = load_study(config, files)
    derived = {
        "wiring": {
            name: asdict(wiring) | {"measure_settings": wiring.measure_settings}
            for name, wiring in study["wiring"].items()
        },
        "store_files": FILES,
        "stages": stage_settings(study, list(study["comparisons"])),
        "module_settings": {
            name: modules.job_settings(study, name) for name in entries(study, "modules")
        },
        "methylight_digests": {
            name: _methylight_digest(name, study) for name in study["methylight"]
        },
        "identity": identity(study, files),
    }
    return json.dumps(study | derived, default=os.fspath)


def _methylight_digest(name: str, study: Study) -> str:
    with placed(f"methylight.{name}"):
        files = methylight.files(study["methylight"][name])
        return fingerprint([check_own_file(file, study) for file in files])


if __name__ == "__main__":
    try:
        print(plan(*pickle.load(sys.stdin.buffer)))
    except InputError as error:
        sys.exit(explain(error))
