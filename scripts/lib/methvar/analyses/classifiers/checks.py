"""Checks a classifier against its cohorts, and gives it the samples and rule of its promoters."""

from contextlib import suppress
from dataclasses import fields

from methvar.analyses.classifiers import samples
from methvar.analyses.context import Context
from methvar.analyses.promoters.rule import Rule
from methvar.engine.design import Design, Settings
from methvar.engine.levels import level_design
from methvar.errors import InputError, listing, placed

_SAMPLE_KEYS = ("cohort", "group", "levels", "where")
_RULE_KEYS = ("upstream", "downstream", *(field.name for field in fields(Rule)))


def _inherit(settings: Settings, context: Context) -> None:
    if own := [key for key in _SAMPLE_KEYS if settings.get(key, {}) != {}]:
        raise InputError(f"the samples are those of `promoters`. Remove {listing(own)}.")
    promoters = context.entry("promoters", settings["promoters"])
    settings |= {key: promoters[key] for key in _SAMPLE_KEYS if key in promoters}
    settings["rule"] = {key: promoters[key] for key in _RULE_KEYS}


def _check_test(name: str, settings: Settings, design: Design, context: Context) -> None:
    cohort = context.entry("cohorts", name)
    if name == settings["cohort"]:
        raise InputError(f"'{name}' is the training cohort, which is cross-validated. Remove it.")
    if name in (samples.NESTED, samples.PUBLISHED):
        raise InputError(f"'{name}' stands for a cross-validation in the results. Rename it.")
    if (patient := cohort.get("patient", settings.get("patient"))) is not None:
        settings["test_patients"][name] = patient
    if name in context.sheets:
        test = samples.external_design(name, context.sheets[name], settings, design.labels)
        if settings["shared_ids"]:
            also: list[str] = []
            with suppress(InputError):  # the training sheet may have that column without naming it
                column = context.sheets[settings["cohort"]].column(cohort.get("patient", ""))
                also += list(column[design.samples.index].dropna())
            samples.refuse_shared_ids(design, test, name, also)


def check(name: str, settings: Settings, context: Context) -> None:
    if "promoters" in settings:
        _inherit(settings, context)
        if ("promoters", settings["promoters"]) not in context.designs:
            return
    elif "cohort" not in settings or "group" not in settings:
        raise InputError("add `promoters`, or `cohort` and `group` to choose among single CpGs.")
    cohort = context.entry("cohorts", settings["cohort"])
    settings |= {"patient": cohort["patient"]} if "patient" in cohort else {}
    settings["test_patients"] = {}
    if not (sheet := context.sheets.get(settings["cohort"])):
        return
    design = context.designs["classifiers", name] = level_design(settings, sheet, keep_repeats=True)
    if samples.EVERY_LEVEL in design.labels:
        raise InputError(
            f"'{samples.EVERY_LEVEL}' stands for every level in the results. Give that level "
            "another name with the cohort's `recode`."
        )
    samples.outer_folds(design, settings, context.study["seed"])
    for other in settings["predict"]:
        with placed("predict"):
            context.entry("cohorts", other)
    for other in (settings["cohort"], *settings["test"], *settings["predict"]):
        if context.study["cohorts"].get(other, {}).get("impute"):
            raise InputError(
                f"'{other}' is imputed, which mixes held-out samples into training and hides "
                "missing CpGs. Remove its `impute`: the classifier handles gaps itself."
            )
    for other in settings["test"]:
        with placed("test"):
            _check_test(other, settings, design, context)
