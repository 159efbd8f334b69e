"""Digests of files' content, remembered so that a large file is read only when it may differ."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from methvar.io.files import whole_or_absent

# Outside `outdir`, which a dry run must leave alone. To lose it costs only time.
_MEMORY = Path(".snakemake/methvar-digests.json")
# A file system's clock is coarse: a second write this soon could leave all time stamps the same.
_SETTLED_NS = 2 * 10**9
_READERS = 4

_known: dict[str, tuple[str, str]] = {}


def status_of(status: os.stat_result) -> str:
    """A program can set the time of modification back, but not that of the change of status."""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def is_settled(status: os.stat_result, now: int) -> bool:
    return abs(now - status.st_ctime_ns) > _SETTLED_NS


def once(file: Path, work: Callable[[], str], topic: str = "", given: str = "") -> str:
    """Repeats the work only if the file, or what else it is `given`, may have changed."""
    now, status, place = time.time_ns(), file.stat(), f"{file.absolute()}{topic}"
    state = status_of(status) + given
    if place in _known and _known[place][0] == state:
        return _known[place][1]
    result = work()
    if is_settled(status, now):
        _known[place] = state, result
    return result


def digest(file: Path) -> str:
    def read() -> str:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:32]

    return once(file, read)


def digests(files: Iterable[Path]) -> list[str]:
    with ThreadPoolExecutor(_READERS) as readers:
        return list(readers.map(digest, files))


@contextmanager
def remembered() -> Iterator[None]:
    """Takes the digests that earlier runs in this working folder left, and leaves the new ones."""
    with suppress(OSError, ValueError):
        _known.update(json.loads(_MEMORY.read_bytes()))
    before = dict(_known)
    try:
        yield
    finally:
        if _known != before:
            with suppress(OSError):
                _MEMORY.parent.mkdir(exist_ok=True)
                with whole_or_absent(_MEMORY) as file:
                    file.write_text(json.dumps(_known), encoding="utf-8")


def fingerprint(files: Iterable[str | Path], *also: object) -> str:
    """Of the files' names and content, whatever their folders and time stamps."""
    paths = list(map(Path, files))
    described = [path.name for path in paths], digests(paths), also
    return hashlib.sha256(repr(described).encode()).hexdigest()[:16]
