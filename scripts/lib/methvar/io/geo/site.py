"""One series' folder on GEO or a mirror, and the metadata that it serves."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from itertools import islice
from pathlib import Path
from typing import TextIO
from urllib.parse import quote, unquote

from methvar.errors import InputError
from methvar.io import reader
from methvar.io.download import Downloads
from methvar.io.geo.header import FIRST_ROWS, PLATFORMS, TABLE_BEGIN, TABLE_END, Header, read_header
from methvar.io.reader import cut_short
from methvar.io.web import NotServedError
from methvar.progress import logger

_MATRIX = "_series_matrix.txt.gz"
_SUPPLEMENT_FOLDER = re.compile(r"/((?:series|samples)/GS[EM]\d*nnn/GS[EM]\d+)/suppl/[^/]+$")
_MOST_METADATA = 2**28


@dataclass(frozen=True)
class Matrix:
    """The series matrix of one platform."""

    url: str
    start: Path  # its header and first rows
    header: Header


def file_name(url: str) -> str:
    return unquote(url.rpartition("/")[2])


def folder_of(accession: str) -> str:
    kind = "series" if accession.startswith("GSE") else "samples"
    return f"{kind}/{accession[:3]}{accession[3:-3]}nnn/{accession}"


class Site:
    def __init__(self, accession: str, geo_url: str, downloads: Downloads) -> None:
        self.accession = str(accession).strip().upper()
        if not re.fullmatch(r"GSE[1-9][0-9]{0,8}", self.accession):
            raise InputError(
                f"'{accession}' is not a GEO series. Give GSE and its number, as in GSE69914; a "
                "sample's (GSM) page on GEO names its series."
            )
        self.root = geo_url.strip().rstrip("/")
        if not re.match(r"(?i)https?://[^/]", self.root):
            raise InputError(
                f"`geo_url` must start with http:// or https://, unlike '{geo_url}'. It is the "
                "folder that holds series/."
            )
        self.folder = f"{self.root}/{folder_of(self.accession)}"
        self.downloads = downloads

    def matrices(self, is_needed: Callable[[str], bool] = lambda _: True) -> list[Matrix]:
        """The series matrices. A mirror may lack those whose GPL id is not needed."""
        names = self.downloads.remember(f"{self.folder}/matrix", "names", self._matrix_names)
        matrices = []
        for name in names:
            gpl = re.search(r"GPL\d+", name)
            if not gpl or is_needed(gpl[0]):
                matrices.append(self._matrix(name))
            else:
                with suppress(InputError):
                    matrices.append(self._matrix(name, is_guess=True))
        return matrices or [self._matrix(names[0])]

    def files(self, matrices: list[Matrix]) -> dict[str, str]:
        """The address of each supplementary file of the series, by name."""
        links = [link for m in matrices for link in m.header.series.get("supplementary_file", [])]
        return {file_name(link): self._mirrored(link, self.accession) for link in _real(links)}

    def sample_files(self, header: Header) -> dict[str, list[str]]:
        fields = (field for field in header.samples if field.startswith("supplementary_file"))
        rows = [row for field in fields for row in header.samples[field]]
        return {
            sample: [self._mirrored(link, sample) for link in _real([row[at] for row in rows])]
            for at, sample in enumerate(header.ids)
        }

    def archive_members(self) -> list[str] | None:
        """The names in the RAW archive, if the server has its index."""
        url = f"{self.folder}/suppl/filelist.txt"

        def read(is_guess: bool = True) -> list[str] | None:
            try:
                page = self.downloads.read_page(url, is_guess)
            except NotServedError as error:
                if error.status == HTTPStatus.FORBIDDEN:  # which does not say that there is none
                    raise
                # Jobs must not each ask a mirror that has none, so a lasting 404 is remembered.
                return read(is_guess=False) if is_guess else None
            rows = [line.split("\t") for line in page.splitlines()]
            if not any(row[1:] for row in rows):
                raise InputError(f"{url} cannot be downloaded: the server sent another page.")
            return [row[1] for row in rows if row[0] == "File" and row[1:]] or None

        try:
            return self.downloads.remember(url, "names", read)
        except InputError as error:
            logger.warning(f"going on without the RAW archive's index. {error}")
            return None

    def supplement_start(self, url: str) -> Path:
        return self.downloads.fetch_start(url, _first_lines)

    def _mirrored(self, link: str, owner: str) -> str:
        """The link's address under `geo_url`. The host in the metadata is never contacted."""
        stated = _SUPPLEMENT_FOLDER.search(link)
        folder = stated[1] if stated else folder_of(owner)
        return f"{self.root}/{folder}/suppl/{quote(file_name(link), safe='')}"

    def _matrix(self, name: str, is_guess: bool = False) -> Matrix:
        url = f"{self.folder}/matrix/{name}"
        start = self.downloads.fetch_start(url, _header_lines, _check_start, is_guess)
        return Matrix(url, start, read_header(start))

    def _matrix_names(self) -> list[str]:
        only = f"{self.accession}{_MATRIX}"
        try:
            self._matrix(only, is_guess=True)
        except NotServedError as error:
            if names := self._listed_names() or self._guessed_names():
                return sorted(names)
            if error.status != HTTPStatus.FORBIDDEN:
                raise InputError(
                    f"{self.accession} has no series matrix in {self.folder}/matrix/: "
                    f"{error.answer}. Check the accession and that the series is public; "
                    "`geo_url` must be the folder that holds series/."
                ) from error
            self._matrix(only)
        return [only]

    def _listed_names(self) -> set[str]:
        pattern = rf"{self.accession}(?:-GPL\d+)?{re.escape(_MATRIX)}"
        with suppress(NotServedError):
            return set(re.findall(pattern, self.downloads.read_page(f"{self.folder}/matrix/")))
        return set()

    def _guessed_names(self) -> set[str]:
        """For a mirror without listings. Any one matrix names all of the series' platforms."""
        for gpl in PLATFORMS:
            with suppress(NotServedError):
                series = self._matrix(self._name_for(gpl), is_guess=True).header.series
                stated = re.findall(r"GPL\d+", " ".join(series.get("platform_id", [])))
                return set(map(self._name_for, [gpl, *stated]))
        return set()

    def _name_for(self, gpl: str) -> str:
        return f"{self.accession}-{gpl}{_MATRIX}"


def check_table_end(path: Path) -> None:
    if not any(TABLE_END in block for block in reader.text_blocks(path)):
        raise cut_short(path, TABLE_END)


def _real(links: list[str]) -> list[str]:
    return [link for link in links if "/" in link]  # the others say NONE


def _check_start(path: Path) -> None:
    if len(read_header(path).first_rows) < FIRST_ROWS - 1:  # so this is the whole file
        check_table_end(path)


def _header_lines(stream: TextIO) -> str:
    lines, size = [], 0
    while size < _MOST_METADATA and (line := stream.readline(_MOST_METADATA)):
        lines.append(line)
        size += len(line)
        if line.startswith(TABLE_BEGIN):
            return "".join([*lines, _first_lines(stream)])
        if len(lines) == 10 and not any("!Series_" in early for early in lines):
            break
    return "".join(lines)


def _first_lines(stream: TextIO) -> str:
    lines = iter(lambda: stream.readline(reader.MAX_LINE), "")
    return "".join(islice(filter(str.strip, lines), FIRST_ROWS))
