"""The folder in which methvar keeps what it knows of an `outdir`."""

import json
from pathlib import Path
from typing import Any

# Under `outdir`, so that runs from different working folders see each other.
STATE = ".methvar"


def read_state(path: Path) -> Any:
    """A JSON file under `STATE`; or None if it is absent, or was cut short by a kill."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
