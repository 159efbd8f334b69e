"""Checks the tables that published figures quote, and finds what their cohorts lack."""

from urllib.parse import urlsplit

from methvar.analyses.classifiers.samples import NESTED, PUBLISHED
from methvar.analyses.context import Context
from methvar.analyses.published.quotable import QUOTABLE
from methvar.analyses.published.run import quoted_columns
from methvar.engine.design import Settings
from methvar.engine.methods.registry import chosen_methods
from methvar.errors import InputError, Problems, choices, listing, placed
from methvar.io.geo.series import DEFAULT_GEO_URL
from methvar.io.labels import spellings
from methvar.workflow.sections import entries


def _methods(comparison: str, context: Context) -> Settings:
    if not (design := context.designs.get(("comparisons", comparison))):
        return {}
    settings = context.study["comparisons"][comparison]
    return {"method": [method.name for method in chosen_methods(settings, design)]}


def _known_cells(section: str, name: str, context: Context) -> Settings:
    """By column, where the config alone decides what it can hold."""
    entry = entries(context.study, section)[name]
    match section:
        case "comparisons":
            return _methods(name, context)
        case "progression":
            lists = {"later": entry["later"], "top": entry["top"], "direction": ["hyper", "hypo"]}
            return lists | _methods(entry["discovery"], context)
        case "field_defects":
            validations = entry["validate"] or ["cross_validation"]
            return {"later": entry["later"], "comparison": validations}
        case "promoters":
            design = context.designs.get((section, name))
            return {"cohort": entry["replicate"]} | ({"level": design.labels} if design else {})
        case "classifiers":
            return {"evaluation": [NESTED, PUBLISHED, *entry["test"]]}
    return {}


def _check_reference(figure: Settings, context: Context) -> None:
    section, name, file = figure["table"].split("/")
    if (kind := f"{section}/{file}") not in QUOTABLE:
        tables = [table.replace("/", f"/{name}/") for table in QUOTABLE]
        raise InputError(f"table: it cannot be quoted. {choices(figure['table'], tables)}")
    if name not in (names := entries(context.study, section)):
        raise InputError(f"table: '{name}' is not among the {section}. {choices(name, names)}")
    for column in quoted_columns(figure):
        if column not in QUOTABLE[kind]:
            raise InputError(f"{file} offers no '{column}'. {choices(column, QUOTABLE[kind])}")
    known = _known_cells(section, name, context)
    if kind == "comparisons/probes.tsv.gz" and known:
        for method in (column.rpartition("_")[0] for column in quoted_columns(figure)):
            if method not in known["method"]:
                raise InputError(f"'{name}' does not run {method}. Add it to its `methods`.")
    for column, levels in [*figure["rows"].items(), *figure.get("share", {}).items()]:
        for level in levels if column in known else ():
            if not spellings(level, cells := list(map(str, known[column]))):
                raise InputError(f"no row will have {column} '{level}'. {choices(level, cells)}")


def _lacking(needs: Settings, context: Context) -> str | None:
    cohort = context.entry("cohorts", needs["cohort"])
    if not (sheet := context.sheets.get(needs["cohort"])):
        return None
    source = cohort["geo"].upper() if "geo" in cohort else needs["cohort"]
    reasons = []
    if absent := [column for column in needs["columns"] if not sheet.has_column(column)]:
        reasons.append(f"{source} has no column named {' or '.join(map(repr, absent))}.")
    if needs["pairs"] and "patient" not in cohort:
        reasons.append(f"No column of {source} is known to pair each patient's samples.")
    return " ".join(reasons) or None


def _check_figure(figure: Settings, context: Context) -> None:
    if "value" in figure and "share" in figure:
        raise InputError("give `value` or `share`, not both.")
    if stray := [key for key in ("per", "beside") if figure.get(key) and "value" not in figure]:
        raise InputError(f"{listing(stray)} goes with `value`. Add that.")
    _check_reference(figure, context)
    with placed("needs"):
        if "needs" in figure and (reason := _lacking(figure["needs"], context)):
            figure["lacking"] = reason


def _series(context: Context) -> list[Settings]:
    """As the server describes them, so that a reader sees which data the run really had."""
    return [
        {
            "cohort": name,
            "accession": context.study["cohorts"][name]["geo"].upper(),
            "title": context.study["wiring"][name].series_title,
            "columns": list(sheet.table),
        }
        for name, sheet in context.sheets.items()
        if "geo" in context.study["cohorts"][name]
    ]


def check(name: str, settings: Settings, context: Context) -> None:
    problems, study = Problems(), context.study
    for figure in settings["figures"]:
        with problems.at(f"figure '{figure['what']}'"):
            _check_figure(figure, context)
    problems.raise_any()
    settings["series"] = _series(context)
    is_mirrored = settings["series"] and study["geo_url"].rstrip("/") != DEFAULT_GEO_URL
    settings["mirror"] = urlsplit(study["geo_url"]).hostname if is_mirrored else None
    settings["simulated"] = any("simulated" in cohort for cohort in study["cohorts"].values())
