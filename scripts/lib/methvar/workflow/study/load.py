"""A study's settings, checked against each other and the users' files before any job starts."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

from methvar.analyses.context import Context
from methvar.errors import InputError, Problems
from methvar.workflow.sections import FIGURES, PARTS, config_key, entries
from methvar.workflow.sources import WORKFLOW
from methvar.workflow.study.cohorts import check_cohorts
from methvar.workflow.study.colours import group_colours
from methvar.workflow.study.files import check_yaml
from methvar.workflow.study.schema import with_defaults
from methvar.workflow.study.typed import as_typed

# Published figures lead the report, but are checked after the analyses that they quote.
_ANALYSES = [*(section for section in FIGURES if section not in ("qc", "published")), "published"]

Study = dict[str, Any]


def load_study(config: Mapping[str, Any], files: Iterable[str | Path] = ()) -> Study:
    """A config that sets no more than `seed` and `outdir` runs the demo."""
    paths = [Path(file) for file in files]
    for path in paths:
        check_yaml(path)
    config = as_typed(config, paths)
    if set(config) <= {"seed", "outdir"}:
        demo = yaml.safe_load((WORKFLOW / "config" / "config.yaml").read_text(encoding="utf-8"))
        config = demo | dict(config)
    try:
        study = with_defaults(config)
        _check(study)
    except InputError as error:
        place = f"{paths[0].name}, " if len(paths) == 1 else ""
        raise InputError(*(place + message for message in error.args)) from None
    return study


def _check(study: Study) -> None:
    problems = Problems()
    with problems.at("outdir"):
        study["outdir"] = _checked_outdir(study["outdir"])
    if not any(study[section] for section in ("cohorts", "methylight", "simulations")):
        problems.messages.append("cohorts: add at least one, with its `betas` and `samples`.")
    for section in ("cohorts", *_ANALYSES):
        names = () if section in PARTS else study[section]
        if len({name.casefold() for name in names}) < len(names):
            problems.messages.append(
                f"{section}: two names differ only by letter case. Rename one."
            )
    context = Context(study, check_cohorts(study, problems))
    for section in _ANALYSES:
        check = import_module(f"methvar.analyses.{section}.checks").check
        for name, settings in entries(study, section).items():
            with problems.at(f"{config_key(section)}.{name}"):
                check(name, settings, context)
    problems.raise_any()
    study["colours"] = group_colours(context)


def _checked_outdir(outdir: str) -> str:
    path = Path(outdir).expanduser()
    if set(outdir) & set("{}"):
        raise InputError("Snakemake reads braces as wildcards. Choose a folder without them.")
    if any(part.is_file() for part in (path, *path.parents)):
        raise InputError(f"{outdir} is a file, or inside one. Choose a folder.")
    return str(path)
