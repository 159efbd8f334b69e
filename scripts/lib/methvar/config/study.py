"""A study's settings, checked against each other and the users' files before any job starts."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from methvar.analyses.comparison.design import Design, Settings, build_design
from methvar.analyses.comparison.methods.registry import chosen_methods
from methvar.config.cohorts import check_cohorts
from methvar.config.files import check_yaml
from methvar.config.schema import with_defaults
from methvar.errors import InputError, Problems, choices, listing
from methvar.sources import WORKFLOW

_SECTIONS = ("cohorts", "comparisons", "progression")
_WAYS_TO_COMPARE = ({"group", "reference", "case"}, {"group", "levels"}, {"exposure"})

Study = dict[str, Any]


def load_study(config: Mapping[str, Any], files: Iterable[str | Path] = ()) -> Study:
    """A config that sets no more than `seed` and `outdir` runs the demo."""
    paths = [Path(file) for file in files]
    for path in paths:
        check_yaml(path)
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


def stage_settings(study: Study, progression: str) -> dict[str, Settings]:
    """The comparisons that a progression uses, without the settings that cannot affect it."""
    settings, unused = (
        study["progression"][progression],
        ("permutations", "fdr", "overlap_top", "batches"),
    )
    return {
        name: {key: value for key, value in study["comparisons"][name].items() if key not in unused}
        for name in (settings["discovery"], *settings["later"])
    }


def _check(study: Study) -> None:
    problems = Problems()
    designs: dict[str, Design] = {}
    with problems.at("outdir"):
        study["outdir"] = _checked_outdir(study["outdir"])
    if not study["cohorts"]:
        problems.messages.append("cohorts: add at least one, with its `betas` and `samples`.")
    for section in _SECTIONS:
        if len({name.casefold() for name in study[section]}) < len(study[section]):
            problems.messages.append(
                f"{section}: two names differ only by letter case. Rename one."
            )
    sheets = check_cohorts(study, problems)
    for name, settings in study["comparisons"].items():
        with problems.at(f"comparisons.{name}"):
            _check_comparison(settings, study)
            if settings["cohort"] in sheets:
                designs[name] = build_design(settings, sheets[settings["cohort"]])
                chosen_methods(settings, designs[name])
    for name, settings in study["progression"].items():
        with problems.at(f"progression.{name}"):
            _check_progression(settings, study, designs)
    problems.raise_any()


def _checked_outdir(outdir: str) -> str:
    path = Path(outdir).expanduser()
    if set(outdir) & set("{}"):
        raise InputError("Snakemake reads braces as wildcards. Choose a folder without them.")
    if any(part.is_file() for part in (path, *path.parents)):
        raise InputError(f"{outdir} is a file, or inside one. Choose a folder.")
    return str(path)


def _require_known(name: str, section: str, study: Study) -> None:
    if name not in study[section]:
        raise InputError(f"'{name}' is not among the {section}. {choices(name, study[section])}")


def _check_comparison(settings: Settings, study: Study) -> None:
    _require_known(settings["cohort"], "cohorts", study)
    given = set(settings) & set().union(*_WAYS_TO_COMPARE)
    if given not in _WAYS_TO_COMPARE:
        raise InputError(
            "give `group` with `reference` and `case`; or `group` with `levels`; or `exposure` "
            f"alone. It has {listing(sorted(given))}."
        )
    if settings["paired"] and ("exposure" in given or len(settings.get("levels", "")) > 2):
        raise InputError("`paired` needs two groups: give `reference` and `case`.")
    covariates = [str(name) for name in settings["covariates"]]
    for name in settings["covariate_types"]:
        if name not in covariates:
            raise InputError(
                f"covariate_types: '{name}' is no covariate. {choices(name, covariates)}"
            )
    cohort = study["cohorts"][settings["cohort"]]
    settings |= {key: cohort[key] for key in ("patient", "batches") if key in cohort}


def _check_progression(settings: Settings, study: Study, designs: dict[str, Design]) -> None:
    for name in (settings["discovery"], *settings["later"]):
        _require_known(name, "comparisons", study)
        if name in designs and designs[name].kind != "two groups":
            raise InputError(
                f"'{name}' tests {designs[name].kind}, but progression needs two groups."
            )
    if settings["discovery"] in settings["later"]:
        raise InputError(f"'{settings['discovery']}' is the discovery. Remove it from `later`.")
