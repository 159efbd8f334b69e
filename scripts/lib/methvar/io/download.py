"""A cache of downloads. A file under its final name is whole and has passed its checks."""

import gzip
import hashlib
import io
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO
from urllib.parse import unquote

from xopen import xopen

from methvar.errors import InputError
from methvar.io.files import locked
from methvar.io.formats.opening import GZIP, is_gzip
from methvar.io.web import Client, damaged, interrupted
from methvar.progress import logger, reporting

if TYPE_CHECKING:
    from requests import Response

Check = Callable[[Path], object]

_CHUNK = 2**20
_WEB_PAGE = re.compile(rb"(?is)[\s\xef\xbb\xbf]*(<\?xml.*?>\s*|<!--.*?-->\s*)?<(!doctype )?html")


def readable_size(size: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size:.0f} B"


class Downloads:
    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self._client = Client()

    def path(self, url: str) -> Path:
        """Files of one folder on the server share a folder here, as IDAT pairs must."""
        folder, _, last = url.rpartition("/")
        name = re.sub(r"[^\w.+-]|^\.|^$", "_", unquote(last.partition("?")[0])[-120:])
        key = folder if name == last else f"{folder} {last}"
        return self.cache / hashlib.sha256(key.encode()).hexdigest()[:16] / name

    def fetch(self, url: str, check: Check | None = None) -> Path:
        """`check` sees the file before it gets its final name, and raises InputError to refuse."""

        def download(partial: Path) -> None:
            self._client.persist(url, lambda: self._transfer(url, partial), lambda: _size(partial))
            _run_check(check, partial, url)

        return made_once(self.path(url), download)

    def fetch_start(
        self,
        url: str,
        take: Callable[[TextIO], str],
        check: Check | None = None,
        is_guess: bool = False,
    ) -> Path:
        """As much of a plain or gzipped text file as `take` reads; the rest is not transferred."""

        def download(partial: Path) -> None:
            start = self._client.persist(url, lambda: self._start(url, take), is_guess=is_guess)
            partial.write_bytes(start)
            _run_check(check, partial, url)

        whole = self.path(url)
        return made_once(whole.parent / ".start" / f"{whole.name}.start", download)

    def read_page(self, url: str, is_guess: bool = True) -> str:
        """A folder's listing or index, not cached: `remember` what it says."""

        def read() -> str:
            with self._client.open(url) as response:
                return response.raw.read(16 * _CHUNK, decode_content=True).decode(errors="replace")

        return self._client.persist(url, read, is_guess=is_guess)

    def size(self, url: str) -> int | None:
        def ask() -> int | None:
            with self._client.open(url, method="HEAD") as response:
                return _length(response)

        try:
            return self.remember(url, "size", lambda: self._client.persist(url, ask, is_guess=True))
        except InputError:
            return None

    def remember(self, url: str, topic: str, find_out: Callable[[], Any]) -> Any:
        """Caches an answer as JSON. An error is no answer, and is not kept."""
        about = self.path(url)
        note = about.parent / f".{topic}" / f"{about.name}.json"
        made_once(note, lambda partial: partial.write_text(json.dumps(find_out())))
        return json.loads(note.read_text())

    def _start(self, url: str, take: Callable[[TextIO], str]) -> bytes:
        with self._client.open(url) as response:
            response.raw.auto_close = False  # or the buffer cannot be emptied after the last read
            raw = io.BufferedReader(response.raw)
            first = raw.peek(len(GZIP))
            _refuse_web_page(first)
            stream = gzip.GzipFile(fileobj=raw) if first.startswith(GZIP) else raw
            try:
                # Latin-1 gives every byte back as it came; the file's reader finds the encoding.
                return take(io.TextIOWrapper(stream, "latin-1", newline="")).encode("latin-1")
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise damaged("the gzip file is cut short or damaged") from error

    def _transfer(self, url: str, partial: Path) -> None:
        with self._open_at_end_of(url, partial) as response, partial.open("ab") as out:
            total = _length(response)
            size = "unknown size" if total is None else readable_size(total)
            resumed = f", from {readable_size(out.tell())} on" if out.tell() else ""
            logger.info(f"downloading {partial.name} ({size}{resumed})")
            chunks = iter(lambda: response.raw.read1(_CHUNK, decode_content=False), b"")
            for chunk in reporting(
                chunks, lambda _: f"{partial.name}: {readable_size(out.tell())} of {size}"
            ):
                out.write(chunk)
                out.flush()
        if total is not None and _size(partial) != total:
            raise interrupted(f"{_size(partial):,} of {total:,} bytes arrived")
        _run_check(_check_download, partial, url)

    def _open_at_end_of(self, url: str, partial: Path) -> "Response":
        """An answer that continues `partial`, which is emptied unless the file is unchanged."""
        note, have = partial.with_name(f".{partial.name}.version"), _size(partial)
        version = note.read_text() if have and note.exists() else ""
        response = None
        if validator := version.partition("\n")[0]:
            response = self._client.open(url, {"Range": f"bytes={have}-", "If-Range": validator})
            continues = response.headers.get("Content-Range", "").startswith(f"bytes {have}-")
            # Some servers honour Range but not If-Range, so the versions are compared here too.
            if response.status_code == 206 and continues and _version(response) == version:
                return response
            if response.status_code != 200:
                response.close()
                response = None
        if response is None:
            response = self._client.open(url)
        partial.write_bytes(b"")
        note.write_text(_version(response))
        return response


def made_once(path: Path, make: Callable[[Path], object]) -> Path:
    """One job at a time makes the file under another name; the others wait and then use it."""
    if path.exists():
        return path
    partial = path.parent / ".partial" / path.name
    try:
        with locked(partial.with_name(f".{path.name}.lock"), wait=True):
            if not path.exists():
                make(partial)
                partial.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror or error}. Check the download folder's "
            "free space and permissions."
        ) from error
    return path


def is_broken_gzip(path: Path) -> bool:
    if not is_gzip(path):
        return path.suffix.lower() in (".gz", ".tgz")
    try:
        with xopen(path, "rb", threads=0, format="gz") as stream:
            while stream.read(_CHUNK):
                pass
    except Exception:  # each decompressor has error types of its own
        return True
    return False


def _check_download(path: Path) -> None:
    with path.open("rb") as stream:
        first = stream.read(1024)
    if not first:
        raise damaged("the server sent an empty file")
    _refuse_web_page(first)
    if is_broken_gzip(path):
        raise damaged("the gzip file is cut short or damaged")


def _refuse_web_page(first: bytes) -> None:
    if _WEB_PAGE.match(first):
        raise damaged("the server sent an HTML page, not the file")


@contextmanager
def naming(copy: Path, url: str) -> Iterator[None]:
    """Errors about a partial copy name the address, which the user knows."""
    try:
        yield
    except InputError as error:
        raise InputError(*(text.replace(str(copy), url) for text in error.args)) from error


def _run_check(check: Check | None, partial: Path, url: str) -> None:
    """Deletes a copy that fails, so that it is not resumed."""
    try:
        with naming(partial, url):
            if check:
                check(partial)
    except Exception:
        partial.unlink()
        raise


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _length(response: "Response") -> int | None:
    """Of the whole file, also when the answer holds a part."""
    header = "Content-Range" if response.status_code == 206 else "Content-Length"
    length = response.headers.get(header, "").rpartition("/")[2]
    return int(length) if length.isdecimal() else None


def _version(response: "Response") -> str:
    """The validator for If-Range, which may not be a weak ETag, then the length."""
    tag = response.headers.get("ETag", "")
    validator = tag if tag.startswith('"') else response.headers.get("Last-Modified", "")
    return f"{validator}\n{_length(response)}"
