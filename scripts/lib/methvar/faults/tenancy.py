"""Whose results an `outdir` holds: is this run an edit of that study, or a second one?"""

import json
from pathlib import Path
from typing import Any

from methvar.errors import InputError, listing
from methvar.faults.locks import STATE

Study = dict[str, Any]


def plan_file(outdir: Path) -> Path:
    """The study of the last run that started a job. That of 0.1.0 has no `identity`."""
    return outdir / STATE / "plan.json"


def last_study(outdir: Path) -> Study | None:
    try:
        return json.loads(plan_file(outdir).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def has_other_data(study: Study, last: Study) -> bool:
    data = last.get("identity", {}).get("data")
    return bool(data) and set(data).isdisjoint(study["identity"]["data"])


def require_same_study(study: Study, last: Study, outdir: Path) -> None:
    """The demo gives way to any study, since a first study usually follows it."""
    now, then = study["identity"], last.get("identity", {})
    names, last_names = _names(study), _names(last)
    is_demo = then.get("is_demo", "simulated" in last["cohorts"].get("demo", {}))
    if is_demo or _settings(study) == _settings(last):
        return
    configs, present = _configs(then, outdir.resolve()), _configs(now, outdir.resolve())
    # A config that is gone has been renamed, and one fewer only leaves out some overrides.
    left = sorted(filter(Path.exists, configs - present))
    if left and not (present and present <= configs):
        other = f"that of {left[0]}"
    elif names.isdisjoint(last_names) and set(now["data"]).isdisjoint(then.get("data", ())):
        other = f"with the data {listing(sorted(last_names))}"
    else:
        return
    raise InputError(
        f"outdir: {outdir} holds the results of another study, {other}. Give this one its own "
        f"`outdir`. If it is to replace those results, delete {plan_file(outdir)} first."
    )


def _configs(identity: dict[str, Any], outdir: Path) -> set[Path]:
    """Those that send their results to this very folder."""
    ways = {(outdir / name).resolve(): back for name, back in identity.get("configs", {}).items()}
    return {file for file, back in ways.items() if (file.parent / back).resolve() == outdir}


def _names(study: Study) -> set[str]:
    return {*study["cohorts"], *study["methylight"]} or set(study["simulations"])


def _settings(study: Study) -> Study:
    return {key: value for key, value in study.items() if key != "identity"}
