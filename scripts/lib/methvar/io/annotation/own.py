"""The files that a cohort's `annotation` block names, and what their first lines show."""

from dataclasses import dataclass
from pathlib import Path

from methvar.errors import InputError, choices
from methvar.io.annotation import genome
from methvar.io.annotation.controls import control_columns
from methvar.io.annotation.lists import list_columns
from methvar.io.annotation.probes import ProbeFile, open_probes, ordering_for
from methvar.io.annotation.table import AnnotationTable, open_table
from methvar.io.annotation.tss import tss_columns

LIST_KEYS = {"snp": "snps", "cross_reactive": "cross_reactive", "masked": "masks"}


@dataclass(frozen=True)
class OwnFiles:
    probes: list[ProbeFile]
    controls: Path | None
    tss: AnnotationTable | None
    lists: list[tuple[str, Path]]  # flag and file
    build: str | None  # as declared, or as the files state it

    @property
    def gives(self) -> set[str]:
        single = {name for name in ("controls", "tss") if getattr(self, name)}
        return single.union(*(file.gives for file in self.probes), dict(self.lists))


def _paths(settings: dict, key: str) -> list[Path]:
    given = settings.get(key) or []
    names = [given] if isinstance(given, str | Path) else given
    return list(dict.fromkeys(Path(name) for name in names))


def own_files(settings: dict) -> list[Path]:
    keys = ("probes", "controls", "tss", *LIST_KEYS.values())
    return list(dict.fromkeys(path for key in keys for path in _paths(settings, key)))


def _one_build(declared: str | None, stated: dict[Path, str | None]) -> str | None:
    if declared not in (None, *genome.BUILDS):
        raise InputError(f"`build` cannot be '{declared}'. {choices(declared, genome.BUILDS)}")
    build, because = declared, "`annotation: build` is"
    for path, found in stated.items():
        if build:
            genome.require_build(found, build, path, because)
        elif found in genome.BUILDS:
            build, because = found, f"{path} is in"
        elif found:
            raise InputError(f"{path} is in {found}. Give it in hg19 or hg38.")
    return build


def open_own(settings: dict) -> OwnFiles:
    """Reads only the files' starts, and refuses those whose layout or build is wrong."""
    probes = [open_probes(path) for path in _paths(settings, "probes")]
    for file in probes:
        ordering_for(file, probes)
    stated = {file.table.path: file.build for file in probes}
    controls = next(iter(_paths(settings, "controls")), None)
    if controls:
        control_columns(open_table(controls))
    tss = next(map(open_table, _paths(settings, "tss")), None)
    if tss:
        tss_columns(tss)
        stated[tss.path] = genome.stated_build(tss)
    lists = [(flag, path) for flag, key in LIST_KEYS.items() for path in _paths(settings, key)]
    for flag, path in lists:
        list_columns(open_table(path), flag)
    return OwnFiles(probes, controls, tss, lists, _one_build(settings.get("build"), stated))
