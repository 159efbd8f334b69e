"""Locks that the system releases when their holder dies, so that none is ever left stale."""

import errno
import fcntl
import json
from pathlib import Path
from typing import IO, Any

# Under `outdir`, so that runs from different working folders see each other.
STATE = ".methvar"


def read_state(path: Path) -> Any:
    """A JSON file under `STATE`; or None if it is absent, or was cut short by a kill."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def locked(path: Path, wait: bool = False) -> IO[str] | None:
    """The open file, locked until it is closed; or None if another process has it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a+", encoding="utf-8")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        file.close()
        return None
    except OSError as error:
        # Some cluster file systems are mounted without locks. Running unguarded beats not running.
        if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            raise
    return file
