"""A full disk: recognising it, and keeping the room that Snakemake needs to stop in good order."""

import errno
import os
import shutil
from pathlib import Path

from methvar.errors import InputError
from methvar.io.files import STATE

_RESERVE_BYTES = 2**21
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


def full_disk(folder: Path) -> InputError:
    return InputError(
        f"the disk that holds {folder.absolute()} is full, or your quota is. Free some space and "
        "run the same command again: finished steps are kept."
    )


def is_full_disk(error: BaseException | None) -> bool:
    while error is not None:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            return True
        error = error.__cause__ or error.__context__
    return False


def tells_of_full_disk(message: str) -> bool:
    return any(os.strerror(code) in message for code in _NO_ROOM)


def has_room(folder: Path) -> bool:
    """Giving up the reserve does not make a full disk pass."""
    usage = shutil.disk_usage(folder)
    return usage.free > 3 * _RESERVE_BYTES or not usage.total  # some mounts report no size


def keep_reserve(outdir: Path) -> None:
    (outdir / STATE / "reserve").write_bytes(os.urandom(_RESERVE_BYTES))  # will not compress


def release_reserve(outdir: Path) -> None:
    (outdir / STATE / "reserve").unlink(missing_ok=True)
