"""What a file holds, by its first bytes, and those bytes out of any gzip or zip around them."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from xopen import xopen

from methvar.errors import InputError, listing

Format = Literal["text", "xlsx", "xls", "r", "parquet"]

MAX_EXPANSION, _SLACK = 100, 2**27  # of a compressed file; headers that repeat get the slack
_PIECE = 2**22
GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_READ: dict[Format, bytes] = {
    "xlsx": _ZIP,  # any other zip has been opened by then
    "xls": rb"\xd0\xcf\x11\xe0",
    "r": rb"(RD[XAB][23]\n)?([XB]\n[\0\x02\x03]\0\0|A\r?\n[23]\r?\n\d{6}\r?\n)",
    "parquet": rb"PAR1[\0-\x08\x0e-\x1f]",  # before a tab or a line's end, it is a gene or a region
}
_IN_R = "In R: write.csv({}, 'table.csv')"
_IN_PYTHON = "In Python: pandas.{}.to_csv('table.csv')"
_UNPACK = "Unpack it, and give the table or the folder that it holds"
_AS_XLSX = "Save it as xlsx or CSV"
_NOT_READ = {
    rb"\x89HDF": (
        "an HDF5 file (h5, h5ad or loom)",
        "In Python: anndata.read_h5ad(FILE).to_df().to_csv('table.csv'), or pandas.read_hdf(FILE) "
        "in its place",
    ),
    rb"ARROW1\0|FEA1[\0-\x08\x0e-\x1f]": (
        "a Feather file",
        _IN_PYTHON.format("read_feather(FILE)"),
    ),
    rb"\x0b\x0e\x0a\x0c": ("an R qs file", _IN_R.format("qs::qread(FILE)")),
    rb"\x0b\x0e\x0a\xc1": ("an R qs2 file", _IN_R.format("qs2::qs_read(FILE)")),
    rb"\x0b\x0e\x0a\xcd": ("an R qdata file", _IN_R.format("qs2::qd_read(FILE)")),
    rb"\x80[\x02-\x05]": ("a Python pickle", _IN_PYTHON.format("read_pickle(FILE)")),
    rb"\x93NUMPY": (
        "a NumPy array, which has no ids",
        _IN_PYTHON.format("DataFrame(numpy.load(FILE), probes, samples)"),
    ),
    rb"\$FL[23]@": ("an SPSS file", _IN_R.format("haven::as_factor(haven::read_sav(FILE))")),
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0": (
        "a Stata file",
        _IN_PYTHON.format("read_stata(FILE)"),
    ),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": (
        "a SAS file",
        _IN_PYTHON.format("read_sas(FILE, encoding='infer')"),
    ),
    rb"MATLAB \d\.\d MAT": ("a MATLAB file", "Export the table with writetable"),
    rb"SQLite format 3\0": ("an SQLite database", "Export the table as CSV"),
    rb"COREARRAYx0A": ("a GDS file", _IN_R.format("meffil::meffil.gds.methylation(FILE)")),
    rb"(?s).{257}ustar[\0 ][0 ][0\0]": ("a tar archive", _UNPACK),
    rb"7z\xbc\xaf": ("a 7z archive", _UNPACK),
    rb"Rar!\x1a": ("a RAR archive", _UNPACK),
    rb"%PDF-": ("a PDF", "Get the table from its source, as xlsx or CSV"),
    rb"\x89PNG|\xff\xd8\xff": ("a picture", "Get the table from its source, as xlsx or CSV"),
    rb"BAM\x01|CRAM[\x02-\x04]": (
        "a file of aligned reads (BAM or CRAM)",
        "Count them with bismark_methylation_extractor --bedGraph or modkit pileup, and give the "
        "folder of results as `bismark`",
    ),
    rb"\x26\xfc\x8f\x88": ("a bigWig track", "Give the coverage files that it was made from"),
    rb"\xeb\xf2\x89\x87": ("a bigBed track", "Convert it with bigBedToBed"),
    rb"IDAT[\x01\x03]\0": ("an IDAT file", "Give the folder of IDATs as a cohort's `idat`"),
}
_NOT_READ_BY_ENDING = {  # zips inside, or with no mark at their start
    ".fst": ("an R fst file", _IN_R.format("fst::read_fst(FILE)")),
    ".npz": _NOT_READ[rb"\x93NUMPY"],
    ".ods": ("an OpenDocument spreadsheet", _AS_XLSX),
    ".xlsb": ("a binary Excel workbook", _AS_XLSX),
    ".numbers": ("an Apple Numbers document", _AS_XLSX),
    ".docx": ("a Word document", "Paste its table into a spreadsheet, and save that as xlsx"),
}
_CLUTTER = re.compile(r"(?i)(^|/)(__MACOSX/|\.[^./]|~\$|thumbs\.db$|desktop\.ini$)")
_TEXT = re.compile(r"(?i)\.(csv|tsv|txt|gmt)$")
_ABOUT = re.compile(r"(?i)(read_?me|licen[cs]e|md5|manifest\.txt)|.*\.(md|pdf|docx?|html|md5)$")


def require_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Paths are relative to the working directory.")


def is_gzip(path: Path) -> bool:
    """By content, since browsers unpack a download and keep its name."""
    with path.open("rb") as stream:
        return stream.read(len(GZIP)) == GZIP


def require_modest(expanded: int, packed: int) -> None:
    if expanded > _SLACK + MAX_EXPANSION * packed:
        raise ValueError(f"it expands over {MAX_EXPANSION}-fold, as no real table does")


@contextmanager
def reading(path: Path, remedy: str) -> Iterator[None]:
    """Makes any failure an InputError, as each decompressor and parser has its own error types."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        reason = str(error).partition("\n")[0].rstrip(".") or "it is damaged"
        raise InputError(
            f"{path} cannot be read: {reason}. Check that it was copied whole, and {remedy}."
        ) from error


def _table_in(archive: zipfile.ZipFile, path: Path, largest: bool) -> str:
    names = [n for n in archive.namelist() if not (n.endswith("/") or _CLUTTER.search(n))]
    tables = [name for name in names if not _ABOUT.match(PurePosixPath(name).name)] or names
    if largest and (texts := list(filter(_TEXT.search, names))):
        return max(texts, key=lambda name: archive.getinfo(name).file_size)
    if len(tables) != 1:
        raise InputError(f"{path} is a zip of {listing(tables)}, not of one table. {_UNPACK}.")
    return tables[0]


@contextmanager
def unpacked(path: Path, largest: bool = False) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The content, and the file itself, whose position tells how much of it has been used."""
    with ExitStack() as stack:
        inner: IO[bytes]
        inner = file = stack.enter_context(path.open("rb"))
        if file.peek(len(_ZIP)).startswith(_ZIP):
            archive = stack.enter_context(zipfile.ZipFile(file))
            if "[Content_Types].xml" not in archive.namelist():
                inner = stack.enter_context(archive.open(_table_in(archive, path, largest)))
            file.seek(0)
        yield stack.enter_context(xopen(inner, "rb", threads=0)), file


def whole(path: Path, most: int, complaint: str) -> BytesIO:
    """All of the content, up to `most` bytes, for the formats that cannot be read in pieces."""
    content = BytesIO()
    with unpacked(path) as (stream, file):
        while piece := stream.read(_PIECE):
            content.write(piece)
            require_modest(content.tell(), file.tell())
            if max(content.tell(), path.stat().st_size) > most:
                raise InputError(f"{path} holds over {most >> 20:,} MB, {complaint}.")
    content.seek(0)
    return content


def format_of(path: Path) -> Format:
    """By the first bytes, since an .xls file is often text and a download may have no ending."""
    require_file(path)
    refused = _NOT_READ_BY_ENDING.get(path.suffix.lower())
    if not refused:
        with reading(path, "save it again"), unpacked(path) as (stream, _):
            start = stream.read(512)
        refused = next((what for mark, what in _NOT_READ.items() if re.match(mark, start)), None)
    if refused:
        raise InputError(f"{path} is {refused[0]}; methvar does not read these. {refused[1]}.")
    return next((name for name, mark in _READ.items() if re.match(mark, start)), "text")
