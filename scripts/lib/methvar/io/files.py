"""Writing a file whole or not at all, and locking one.

The Snakefile imports this, so it uses only the standard library.
"""

import errno
import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

PARTIAL = ".partial-"
# Under `outdir`, so that runs from different working folders see each other.
STATE = ".methvar"


@contextmanager
def whole_or_absent(path: str | Path) -> Iterator[Path]:
    """Where to write a file that is to get its name only once it is complete."""
    partial = Path(path).with_name(PARTIAL + Path(path).name)
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def locked(path: Path, wait: bool = False) -> IO[str]:
    """The open file, locked until it is closed. Raises BlockingIOError if another process has it.

    The system releases the lock when its holder dies, so none is ever left stale.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a+", encoding="utf-8")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        file.close()
        raise
    except OSError as error:
        # Some cluster file systems are mounted without locks. Running unguarded beats not running.
        if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            raise
    return file
