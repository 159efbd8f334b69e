"""What `methvar geo` prints: a series' platforms, files and columns, and a cohort to paste."""

from collections.abc import Iterator

import pandas as pd
import yaml

from methvar.errors import InputError
from methvar.io.download import Downloads, readable_size
from methvar.io.geo.header import PLATFORMS
from methvar.io.geo.idats import Idats, locate_idats
from methvar.io.geo.samples import sample_sheet
from methvar.io.geo.series import (
    DEFAULT_GEO_URL,
    TEXT_FILE,
    Series,
    check_samples,
    describe_platform,
    methylation_matrices,
    plan_series,
)
from methvar.io.geo.site import Matrix, Site, file_name
from methvar.io.labels import one_name
from methvar.io.numbers import as_number
from methvar.io.sheet import Sheet

_MOST_LEVELS = 12


def overview(accessions: list[str], geo_url: str, downloads: Downloads) -> Iterator[str]:
    """Lines of text, the last of which are YAML with a cohort for each series and platform."""
    cohorts = {}
    for accession in accessions:
        site = Site(accession, geo_url, downloads)
        matrices = site.matrices()
        usable = methylation_matrices(site.accession, matrices)
        idats = locate_idats(site, usable)
        yield f"{site.accession}: {' '.join(matrices[0].header.series.get('title', []))}"
        yield from _section("Platforms", [describe_platform(matrix) for matrix in matrices])
        yield from _section("Files", _files(site, matrices, idats))
        for matrix in usable:
            gpl = matrix.header.gpl
            sheet = sample_sheet(site.accession, [matrix.header], idats.names)
            columns = [f"{name}: {_levels(sheet, name)}" for name in sheet.table]
            yield from _section(f"Sample columns on {gpl}", columns)
            name = site.accession if len(matrices) == 1 else f"{site.accession}_{gpl}"
            if cohort := suggested_cohort(site, matrix, len(matrices) > 1):
                cohorts[name.lower()] = cohort
            else:
                yield f"\nNo file has values that methvar can match to all samples on {gpl}."
        yield ""
    if cohorts:
        mirror = {} if geo_url == DEFAULT_GEO_URL else {"geo_url": geo_url}
        yield "# For your config file. For genes, probe flags and a check of sex, add"
        yield "# `annotation: {build: hg19}` to a cohort, which downloads its platform's tables."
        yield yaml.safe_dump({"cohorts": cohorts} | mirror, sort_keys=False).rstrip()


def _section(title: str, lines: list[str]) -> list[str]:
    return ["", title, *(f"  {line}" for line in lines)]


def _files(site: Site, matrices: list[Matrix], idats: Idats) -> list[str]:
    notes = {m.url: "has values" if m.header.first_rows else "empty table" for m in matrices}
    if idats.archive and idats.indexed is not None:
        notes[idats.archive] = "has IDATs" if idats.indexed else "no IDATs"
    lines = []
    for url in [*(matrix.url for matrix in matrices), *site.files(matrices).values()]:
        size = site.downloads.size(url)
        note = f"  ({notes[url]})" if url in notes else ""
        lines.append(f"{'?' if size is None else readable_size(size):>9}  {file_name(url)}{note}")
    if idats.links:
        lines.append(f"{'':>9}  IDAT files of {len(idats.links):,} samples, each in its own folder")
    return lines


def _levels(sheet: Sheet, name: str) -> str:
    cells = one_name(sheet.column(name))  # `levels` would refuse rounded barcodes
    counts = cells.value_counts()
    numbers = pd.Series([as_number(level) for level in counts.index], dtype=float)
    shown = [f"{level[:100]} ({count})" for level, count in counts.head(_MOST_LEVELS).items()]
    if len(counts) > _MOST_LEVELS and numbers.notna().all():
        shown = [f"{len(counts):,} numbers from {numbers.min():.12g} to {numbers.max():.12g}"]
    elif len(counts) > _MOST_LEVELS:
        shown = shown[: 3 if counts.max() == 1 else None]
        shown.append(f"and {len(counts) - len(shown):,} more levels")
    if cells.isna().any():
        shown.append(f"missing ({cells.isna().sum()})")
    return ", ".join(shown)


def suggested_cohort(site: Site, matrix: Matrix, has_siblings: bool) -> dict[str, str] | None:
    """With the series matrix's values, else known IDATs, else the first file that fits."""
    cohort, gpl = {"geo": site.accession}, matrix.header.gpl
    if gpl in PLATFORMS:
        cohort["platform"] = PLATFORMS[gpl]
    if has_siblings:
        cohort["geo_platform"] = gpl
    if matrix.header.first_rows:
        return cohort
    tables = list(filter(TEXT_FILE.search, site.files([matrix])))
    has_idats = locate_idats(site, [matrix]).names
    options = (
        cohort | {"geo_file": name} for name in (["idat"] if has_idats else [*tables, "idat"])
    )
    return next((option for option in options if _fits(option, site)), None)


def series_of(cohort: dict[str, str], site: Site) -> Series:
    """Of a suggested cohort."""
    return plan_series(site, *map(cohort.get, ("geo_platform", "platform", "geo_file")))


def _fits(cohort: dict[str, str], site: Site) -> bool:
    try:
        series = series_of(cohort, site)
        check_samples(series, list(series.sheet.table.index))
    except InputError:
        return False
    return True
