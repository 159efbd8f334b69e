"""The files that a cohort's `annotation` block names, and what their first lines show."""

from dataclasses import dataclass
from pathlib import Path

from methvar.errors import InputError
from methvar.io.annotation import genome
from methvar.io.annotation.controls import control_columns
from methvar.io.annotation.lists import list_columns
from methvar.io.annotation.model import LIST_KEYS, AnnotationFiles
from methvar.io.annotation.probes import ProbeFile, open_probes, ordering_for
from methvar.io.annotation.table import AnnotationTable, open_table
from methvar.io.annotation.tss import tss_columns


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


def _one_build(declared: str | None, stated: dict[Path, str | None]) -> str | None:
    build, because = declared, "`annotation: build` is"
    for path, found in stated.items():
        if build:
            genome.require_build(found, build, path, because)
        elif found in genome.BUILDS:
            build, because = found, f"{path} is in"
        elif found:
            raise InputError(f"{path} is in {found}. Give it in hg19 or hg38.")
    return build


def open_own(settings: AnnotationFiles) -> OwnFiles:
    """Reads only the files' starts, and refuses those whose layout or build is wrong."""
    probes = [open_probes(path) for path in settings.paths("probes")]
    for file in probes:
        ordering_for(file, probes)
    stated = {file.table.path: file.build for file in probes}
    controls = Path(settings.controls) if settings.controls else None
    if controls:
        control_columns(open_table(controls))
    tss = open_table(Path(settings.tss)) if settings.tss else None
    if tss:
        tss_columns(tss)
        stated[tss.path] = genome.stated_build(tss)
    lists = [(flag, path) for flag, key in LIST_KEYS.items() for path in settings.paths(key)]
    for flag, path in lists:
        list_columns(open_table(path), flag)
    return OwnFiles(probes, controls, tss, lists, _one_build(settings.build, stated))
