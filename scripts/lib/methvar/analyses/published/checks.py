"""Checks the tables that published figures quote, and finds what their cohorts lack."""

from urllib.parse import urlsplit

from methvar.analyses.context import Context, Planned
from methvar.analyses.published.settings import (
    CheckedFigure,
    CheckedPublished,
    Figure,
    Needs,
    PublishedSettings,
    Series,
)
from methvar.engine.methods.registry import METHODS
from methvar.errors import InputError, Problems, choices, listing, placed
from methvar.io.labels import spellings


def _declared(table: str, context: Context) -> tuple[str, list[str]]:
    """The feature that writes it, and its columns."""
    name = table.split("/")[1]
    declared = {
        f"{folder}/{name}/{file}": (feature, tables.names(file))
        for feature, (folder, own) in context.tables.items()
        if feature != "published"
        for tables in own
        for file in tables.columns
    }
    if table not in declared:
        raise InputError(f"it cannot be quoted. {choices(table, declared)}")
    return declared[table]


def _check_reference(figure: Figure, context: Context) -> None:
    _, name, file = figure.table.split("/")
    with placed("table"):
        feature, declared = _declared(figure.table, context)
        context.entry(feature, name)
    if not (planned := context.planned.get((feature, name))):
        return
    offered, known = [*declared, *planned.columns.get(file, ())], planned.cells
    for column in figure.columns:
        if (method := column.rpartition("_")[0]) in METHODS.keys() - known.get("method", METHODS):
            raise InputError(f"'{name}' does not run {method}. Add it to its `methods`.")
        if column not in offered:
            raise InputError(f"{file} offers no '{column}'. {choices(column, offered)}")
    for column, levels in [*figure.rows.items(), *(figure.share or {}).items()]:
        for level in levels if column in known else ():
            if not spellings(level, cells := list(map(str, known[column]))):
                raise InputError(f"no row will have {column} '{level}'. {choices(level, cells)}")


def _lacking(needs: Needs, context: Context) -> str | None:
    cohort = context.cohort(needs.cohort)
    if not (sheet := context.sheets.get(needs.cohort)):
        return None
    source = cohort.geo.upper() if cohort.geo else needs.cohort
    reasons = []
    if absent := [column for column in needs.columns if not sheet.has_column(column)]:
        reasons.append(f"{source} has no column named {' or '.join(map(repr, absent))}.")
    if needs.pairs and cohort.patient is None:
        reasons.append(f"No column of {source} is known to pair each patient's samples.")
    return " ".join(reasons) or None


def _checked(figure: Figure, context: Context) -> CheckedFigure:
    if figure.value and figure.share is not None:
        raise InputError("give `value` or `share`, not both.")
    if not figure.value and (stray := figure.given("per", "beside")):
        raise InputError(f"{listing(stray)} goes with `value`. Add that.")
    _check_reference(figure, context)
    with placed("needs"):
        return CheckedFigure.of(figure, lacking=figure.needs and _lacking(figure.needs, context))


def _series(context: Context) -> list[Series]:
    """As the server describes them, so that a reader sees which data the run really had."""
    return [
        Series(
            cohort=name,
            accession=accession.upper(),
            title=context.wiring[name].series_title,
            columns=tuple(sheet.table),
        )
        for name, sheet in context.sheets.items()
        if (accession := context.cohort(name).geo)
    ]


def check(name: str, settings: PublishedSettings, context: Context) -> Planned:
    problems, study, figures = Problems(), context.study, []
    for figure in settings.figures:
        with problems.at(f"figure '{figure.what}'"):
            figures.append(_checked(figure, context))
    problems.raise_any()
    series = _series(context)
    is_mirrored = series and study.is_mirrored("geo_url")
    checked = CheckedPublished.of(
        settings,
        figures=figures,
        series=series,
        mirror=urlsplit(study.geo_url).hostname if is_mirrored else None,
        simulated=any(cohort.simulated for cohort in study.cohorts.values()),
    )
    return Planned(checked)
