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

from methvar.config import methylight, modules
from methvar.config.progression import stage_settings
from methvar.config.study import load_study
from methvar.errors import InputError, explain
from methvar.io.store import FILES
from methvar.sections import entries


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
        "methylight_files": {
            name: methylight.files(settings) for name, settings in study["methylight"].items()
        },
    }
    return json.dumps(study | derived, default=os.fspath)


if __name__ == "__main__":
    try:
        print(plan(*pickle.load(sys.stdin.buffer)))
    except InputError as error:
        sys.exit(explain(error))
