"""Keeps the checks' plan until anything that they consulted has changed.

Nobody lists what that is: each file, folder and environment variable is noted as Python touches it.
The Snakefile imports this, so it uses only the standard library.
"""

import hashlib
import io
import json
import os
import stat
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, suppress
from pathlib import Path
from typing import Any, TextIO

from methvar.digests import digest, is_settled, remembered, status_of
from methvar.io.files import whole_or_absent
from methvar.workflow.reruns.records import read_state
from methvar.workflow.sources import PACKAGE

# Outside `outdir`, which a dry run must leave alone. To lose it costs only time.
_FOLDER = Path(".snakemake/methvar-plans")
_LOADED = time.time_ns()  # before the checks' code is
_ABSENT, _DIRECTORY = "absent", "folder"
_LISTINGS = ("os.listdir", "os.scandir")
# After these, the answer may depend on what cannot be looked at again.
_UNSEEN = ("socket.connect", "socket.getaddrinfo", "subprocess.Popen", "os.system", "os.fork")


def _status(path: str) -> str:
    """A folder's time stamps say nothing of the files that were read in it."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return _ABSENT
    return _DIRECTORY if stat.S_ISDIR(status.st_mode) else status_of(status)


def _listing(path: str) -> str:
    with os.scandir(path) as entries:
        names = sorted((entry.name, entry.is_dir(), entry.is_file()) for entry in entries)
    return _hashed(names)


def _hashed(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


_QUESTIONS: dict[str, Callable[[str], Any]] = {
    "status": _status,
    "content": lambda path: [digest(Path(path)), Path(path).stat().st_mode],
    "link": lambda path: os.path.islink(path) and os.readlink(path),  # noqa: PTH114, PTH115
    "listing": _listing,
    "variable": lambda name: _hashed(os.environ.get(name)),
}


def _answer(question: str, subject: str) -> Any:
    try:
        return _QUESTIONS[question](subject)
    except (OSError, ValueError) as error:
        return type(error).__name__


class KeptPlan:
    def __init__(self, config: Mapping[str, Any], files: list[str], python: str) -> None:
        self._name = f"{_hashed(files)}.json"  # no Path, which another Python may not unpickle
        self._key = _hashed([config, files, python, PACKAGE, Path.cwd()])

    def recall(self) -> str | None:
        """Repeats what the checks said, too."""
        try:
            kept = read_state(_FOLDER / self._name)
        except OSError:
            return None
        if not kept or kept["key"] != self._key:
            return None
        outdir = Path(json.loads(kept["plan"])["outdir"]).resolve()
        with remembered():
            for question, subject, then in kept["answers"]:
                now = _answer(question, subject)
                if now != then and not _is_made_folder(subject, then, now, outdir):
                    return None
        sys.stderr.write(kept["said"])
        return kept["plan"]

    def make(self, work: Callable[[], str]) -> str:
        """Only in a process that does nothing else, since the watch cannot be taken off."""
        watch, said = _Watch(), _Echo(sys.stderr)
        with remembered(), redirect_stderr(said):
            plan = watch.over(work)
        if watch.has_seen_all:
            answers = [[*asked, answer] for asked, answer in watch.answers.items()]
            kept = {"key": self._key, "answers": answers, "said": said.getvalue(), "plan": plan}
            with suppress(OSError):
                _FOLDER.mkdir(parents=True, exist_ok=True)
                with whole_or_absent(_FOLDER / self._name) as file:
                    file.write_text(json.dumps(kept), encoding="utf-8")
        return plan


def _is_made_folder(path: str, then: Any, now: Any, outdir: Path) -> bool:
    """The run itself makes `outdir` and the folders in it, which changes no check."""
    if (then, now) != (_ABSENT, _DIRECTORY):
        return False
    folder = Path(path).resolve()
    return folder.is_relative_to(outdir) or outdir.is_relative_to(folder)


class _Echo(io.StringIO):
    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(text)
        return super().write(text)


class _Watch:
    """Each answer is taken before the checks get theirs, so a change in between is seen later."""

    def __init__(self) -> None:
        self.answers: dict[tuple[str, str], Any] = {}
        self.has_seen_all = True
        self._is_on = False

    def over(self, work: Callable[[], str]) -> str:
        sys.addaudithook(self._hear)
        for name in ("stat", "lstat", "readlink", "access"):  # which raise no audit event
            setattr(os, name, self._noting(getattr(os, name)))
        variables: Any = type(os.environ)
        look_up = variables.__getitem__

        def noted(environment: Any, name: str) -> str:
            self._ask("variable", os.fsdecode(name))
            return look_up(environment, name)

        variables.__getitem__ = noted
        self._is_on = True
        try:
            plan = work()
            self._note_code()
        finally:
            self._is_on = False
        return plan

    def _noting(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def noted(path: Any, *arguments: Any, **options: Any) -> Any:
            self._note(path)
            return function(path, *arguments, **options)

        return noted

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._note(arguments[0])
        elif event in _LISTINGS and not isinstance(arguments[0], int):
            self._ask("listing", os.fsdecode(arguments[0] or "."))
        elif event in _UNSEEN:
            self.has_seen_all = False

    def _note(self, file: Any) -> None:
        if isinstance(file, int) or not self._ask("link", path := os.fsdecode(file)):
            return
        is_fresh = False
        with suppress(OSError, ValueError):
            status = os.stat(path)  # noqa: PTH116
            is_fresh = stat.S_ISREG(status.st_mode) and not is_settled(status, time.time_ns())
        self._ask("content" if is_fresh else "status", path)

    def _ask(self, question: str, subject: str) -> bool:
        """Whether it is asked for the first time. To answer it touches its subject again."""
        if not self._is_on or (question, subject) in self.answers:
            return False
        self.answers[question, subject] = None
        self.answers[question, subject] = _answer(question, subject)
        return True

    def _note_code(self) -> None:
        """All of methvar's that is loaded. To install a library writes its first file anew."""
        self._note(sys.executable)
        for name, module in list(sys.modules.items()):
            is_wanted = name.startswith("methvar") or "." not in name
            if is_wanted and (file := getattr(module, "__file__", None)):
                self._note(file)
                with suppress(OSError):
                    self.has_seen_all &= _predates_loading(Path(file).stat())


def _predates_loading(status: os.stat_result) -> bool:
    return status.st_ctime_ns < _LOADED and is_settled(status, _LOADED)
