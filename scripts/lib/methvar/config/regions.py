"""Checks."""

from methvar.analyses.comparison.design import Settings
from methvar.config.context import Context


def check(name: str, settings: Settings, context: Context) -> None:
    pass
