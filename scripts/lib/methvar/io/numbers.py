"""Text as numbers."""

import re


def as_number(cell: str) -> float | None:
    """A finite number, written with a decimal point or comma."""
    text = cell.replace("−", "-").replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?", text) else None


def without_point(name: str) -> str:
    """pandas and SPSS save the id 7 as 7.0. Nothing else is dropped: 1.10 is not 1.1, nor 007 7."""
    return name[:-2] if re.fullmatch(r"(0|[1-9]\d*)[.,]0", name) else name
