"""`methvar predict` overwrites nothing but its own kind of table."""

import os
import re
from contextlib import suppress
from pathlib import Path

from xopen import xopen

from methvar.errors import InputError

_HEADER = rb'sample\tbest\tprobability\tcall\twithheld\tcoverage(\t"?p_[^\t]*)+'
_LONGEST_HEADER = 2**16


def require_replaceable(output: Path) -> None:
    if os.path.lexists(output) and not _holds_calls(output):
        raise InputError(
            f"{output} exists, and is not a table of earlier predictions. Move it, or choose "
            "another file for --output."
        )


def _holds_calls(file: Path) -> bool:
    if file.is_file():
        with suppress(Exception), xopen(file, "rb", threads=0) as stream:  # each codec has its own
            return bool(re.fullmatch(_HEADER, stream.readline(_LONGEST_HEADER)))
    return False
