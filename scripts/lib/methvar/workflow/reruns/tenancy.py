"""Whose results an `outdir` holds: is this run an edit of that study, or a second one?"""

import shutil
from pathlib import Path
from typing import Any

from methvar.errors import InputError, listing
from methvar.workflow.reruns.state import STATE, read_state

Study = dict[str, Any]

_FIRST_RELEASE_PLAN = "plan-0.1.0.json"


def plan_file(outdir: Path) -> Path:
    """The study of the last run that started a job. That of 0.1.0 has no `identity`."""
    return outdir / STATE / "plan.json"


def last_study(outdir: Path) -> Study | None:
    return read_state(plan_file(outdir))


def keep_first_release_plan(outdir: Path) -> None:
    """It must outlast this run, which may replace only some of the results of 0.1.0."""
    if (last := last_study(outdir)) and "identity" not in last:
        shutil.copyfile(plan_file(outdir), outdir / STATE / _FIRST_RELEASE_PLAN)


def first_release_names(outdir: Path) -> set[str]:
    """The cohorts and analyses that 0.1.0 last ran here."""
    plan = read_state(outdir / STATE / _FIRST_RELEASE_PLAN) or last_study(outdir) or {}
    if "identity" in plan:
        return set()
    return {name for section in plan.values() if isinstance(section, dict) for name in section}


def may_be_another(study: Study, last: Study) -> bool:
    """It is not refused, but has none of the last one's data, or none of its configs' names."""
    now, then = study["identity"], last.get("identity")
    if not then or _settings(study) == _settings(last):
        return False
    configs, present = ({Path(file).name for file in own["configs"]} for own in (then, now))
    pairs = (set(then["data"]), now["data"]), (configs, present)
    return any(old and old.isdisjoint(new) for old, new in pairs)


def require_same_study(study: Study, last: Study, outdir: Path) -> None:
    """The demo gives way to any study, since a first study usually follows it."""
    now, then = study["identity"], last.get("identity", {})
    names, last_names = _names(study), _names(last)
    is_demo = list(last["cohorts"]) == ["demo"] and "simulated" in last["cohorts"]["demo"]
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
