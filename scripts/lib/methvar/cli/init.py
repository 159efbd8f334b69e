"""`methvar init`: a first config from the user's data, or a copy of a published study's."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from methvar.analyses.settings import StudySettings
from methvar.cli.draft import draft
from methvar.errors import InputError, choices, listing
from methvar.io.cells import read_cells
from methvar.io.download import Downloads
from methvar.io.formats.opening import require_file
from methvar.io.geo.overview import series_of, suggested_cohort
from methvar.io.geo.series import DEFAULT_GEO_URL, methylation_matrices
from methvar.io.geo.site import Site
from methvar.io.idat_files import sheet_of_folder
from methvar.io.matrix.layout import read_layout, source_of
from methvar.io.reader import open_frame
from methvar.io.sample_files import coverage_names, find_coverage_files, is_gdc_record, value_files
from methvar.io.sheet import Sheet, read_sheet
from methvar.workflow.sources import published_studies
from methvar.workflow.study.load import load_study

_PLAIN = r"(?i)^[^.~].*\.(tsv|csv|txt|tab|xlsx)(\.\w{2,3})?$"
_TABLE = _PLAIN + r"|^[^.~].*\.(xls|rds|rda|rdata|parquet|zip)$"
_SHEET = r"(?i)sample|sheet|pheno|meta|clinical|targets"
_HOW = (
    "Name a matrix and its sample sheet, a folder of samples' files and its sheet, a folder of "
    "IDATs, or a GEO accession."
)

Cohort = tuple[dict[str, Any], Sheet]


def _from_tables(matrix: Path, samples: Path) -> Cohort:
    """The ids are in the first of the sheet's columns that names the matrix's samples."""

    def by(column: str | None) -> Cohort:
        sheet = read_sheet(samples, column)
        source = source_of(matrix, {sample: [sample] for sample in sheet.table.index})
        read_layout(matrix, sheet, source)
        named = {"sample_id": column} if column else {}
        return {source: str(matrix), "samples": str(samples), **named}, sheet

    try:
        return by(None)
    except InputError:
        for column in read_cells(samples).columns[1:]:
            with suppress(InputError):
                return by(column)
        raise


def _from_folder(folder: Path, samples: Path | None) -> Cohort:
    if any(file.name.lower().endswith((".idat", ".idat.gz")) for file in _near(folder)):
        own = {"samples": str(samples)} if samples else {}
        sheet = read_sheet(samples) if samples else sheet_of_folder(folder, None)
        return {"idat": str(folder), **own}, sheet
    tables = [file for file in sorted(folder.iterdir()) if re.match(_TABLE, file.name)]
    sheets = [samples] if samples else _likeliest([f for f in tables if re.search(_SHEET, f.name)])
    matrices = _likeliest([f for f in tables if f not in sheets and not is_gdc_record(f)])
    if len(sheets) == 1 and len(matrices) != 1 and (cohort := _from_sample_files(folder, *sheets)):
        return cohort
    if len(sheets) != 1 or len(matrices) != 1:
        names = listing(file.name for file in tables)
        raise InputError(f"the tables in {folder.absolute()} are: {names}. {_HOW}")
    return _from_tables(matrices[0], sheets[0])


def _likeliest(files: list[Path]) -> list[Path]:
    """Beside a plain table, an archive or an R file is taken for a copy or a result."""
    return [file for file in files if re.match(_PLAIN, file.name)] or files


def _from_sample_files(folder: Path, samples: Path) -> Cohort | None:
    """Bismark's or modkit's files, or the GDC's."""
    sheet = read_sheet(samples)
    if coverage_names(folder):
        with suppress(InputError):
            find_coverage_files(folder, sheet, list(sheet.table.index))
            return {"bismark": str(folder), "samples": str(samples)}, sheet
    named = {}
    if "File ID" in (cells := read_cells(samples)) and "Sample ID" in cells:  # the GDC's own sheet
        if cells["Sample ID"].is_unique:
            sheet, named = read_sheet(samples, "Sample ID"), {"sample_id": "Sample ID"}
    elif len(set(value_files(folder)) - {samples}) < len(sheet.table):
        return None
    file = read_layout(folder, sheet).files[0]
    return {source_of(file, {}): str(folder), "samples": str(samples), **named}, sheet


def _near(folder: Path) -> list[Path]:
    """Scanners write a folder for each chip."""
    return [*folder.glob("*"), *folder.glob("*/*")]


def _holds_both(file: Path) -> bool:
    """An R workspace or list may."""
    matrix, sheet = open_frame(file), open_frame(file, is_sheet=True)
    return bool(matrix and sheet and matrix.names != sheet.names)


def _from_paths(paths: list[Path]) -> Cohort:
    folders, files = [p for p in paths if p.is_dir()], [p for p in paths if not p.is_dir()]
    for file in files:
        require_file(file)
    if len(folders) == 1 and len(files) <= 1:
        return _from_folder(folders[0], files[0] if files else None)
    if len(files) == 1 and _holds_both(files[0]):
        files *= 2
    if folders or len(files) != 2:
        raise InputError(_HOW)
    try:
        return _from_tables(*files)
    except InputError:
        with suppress(InputError):  # the sheet may have come first
            return _from_tables(*reversed(files))
        raise


def _from_geo(site: Site) -> Cohort:
    """Of a series on several platforms, the one with most samples."""
    matrices = site.matrices()
    largest = max(methylation_matrices(site.accession, matrices), key=lambda m: len(m.header.ids))
    if not (cohort := suggested_cohort(site, largest, len(matrices) > 1)):
        raise InputError(
            f"no file of {site.accession} has values that match its samples. See what it holds "
            f"with `methvar geo {site.accession}`."
        )
    return cohort, series_of(cohort, site).sheet


def own_config(sources: list[str], geo_url: str | None, cache: Path | None) -> str:
    """It has passed the checks that come before a run."""
    given = {"geo_url": geo_url, "cache": cache}
    top_level = {key: str(value) for key, value in given.items() if value}
    if len(sources) == 1 and re.fullmatch(r"(?i)gse\d+", sources[0]):
        downloads = Downloads(cache or Path(StudySettings().cache))
        cohort, sheet = _from_geo(Site(sources[0], geo_url or DEFAULT_GEO_URL, downloads))
    else:
        cohort, sheet = _from_paths([Path(source) for source in sources or ["."]])
    text = draft(cohort, sheet, top_level)
    load_study(yaml.safe_load(text))
    return text


def published_config(name: str) -> str:
    studies = published_studies()
    if name.lower() not in studies:
        raise InputError(f"there is no published study '{name}'. {choices(name, studies)}")
    return studies[name.lower()].read_text(encoding="utf-8")
