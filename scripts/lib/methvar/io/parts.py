"""A cohort's values as local files, wherever they came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Source = Literal["betas", "m_values", "signals", "idat", "bismark"]


@dataclass(frozen=True)
class Part:
    """The samples of one platform. A cohort has several parts only when platforms are merged."""

    source: Source
    samples: list[str]
    platform: str | None = None  # 27k, 450k, epic or epicv2
    matrix: Path | None = None
    aliases: dict[str, list[str]] = field(default_factory=dict)  # other names in the matrix
    idats: dict[str, tuple[Path, Path]] = field(default_factory=dict)  # green, red
