"""What a feature tells the workflow about itself. docs/development.md shows how to add one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from methvar.analyses.context import Context, Needs, Planned
from methvar.io.results import Results, Tables
from methvar.io.settings import Settings
from methvar.render.findings import Findings
from methvar.render.palette import Palette
from methvar.render.style import Drawer


@dataclass(frozen=True)
class Feature:
    name: str
    """Of its folder in the package, of its rule file, and of its folder under `outdir`."""
    settings: type[Settings]
    """One entry of its section in the config."""
    check: Callable[[str, Any, Context], Planned | None]
    """Runs before any job. It gives None if an entry that it builds on has a mistake."""
    tables: Mapping[str, Tables]
    """By the rule that writes them."""
    findings: Callable[[Results], Findings]
    figures: Sequence[Drawer] = ()
    """Each is saved under its function's name."""
    text: ModuleType | None = None
    """What its templates know as `say`."""
    part_of: str | None = None
    """Another's section, whose entries it runs for. Its `settings` extend that section's."""
    asked_by: str | None = None
    """The key without which it passes an entry over."""
    needs: Callable[[Any, Context], Needs] = lambda settings, context: {}
    """Asked before the cohorts are checked, since it decides what their stores hold."""
    palette: Palette | None = None
    """One that it shares with features which show the same groups."""
    stands_alone: bool = False
    """Whether a study with no cohort may consist of it."""
    checked_last: bool = False

    @property
    def section(self) -> str:
        return self.part_of or self.name

    def results(self, folder: Path, colours: Mapping[str, str] | None = None) -> Results:
        return Results(folder, *self.tables.values(), colours=colours)
