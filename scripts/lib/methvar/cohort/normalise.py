"""Measuring every part of a cohort."""

import shutil
from dataclasses import replace
from pathlib import Path

from methvar.cohort.command import run_command
from methvar.cohort.measure import Measured, measure
from methvar.cohort.origin import Origin
from methvar.errors import placed
from methvar.io.annotation.model import Annotation
from methvar.io.parts import Part


def annotation_for(origin: Origin, part: Part) -> Annotation | None:
    """Measuring needs one to normalise, and to find X and Y among intensities."""
    needed = origin.steps(part.platform) or part.source in ("idat", "signals")
    return origin.annotation(part.platform) if needed else None


def measure_cohort(origin: Origin, folder: Path, threads: int) -> list[Measured]:
    """One numbered folder per part."""
    settings, results = origin.settings, []
    for number, part in enumerate(origin.parts(), 1):
        own, steps = folder / str(number), origin.steps(part.platform)
        annotation = annotation_for(origin, part)
        arguments = origin.unedited, annotation, steps, settings["filters"], own, threads
        if "command" not in settings:
            results.append(measure(part, *arguments))
            continue
        with placed("command"):
            returned = run_command(
                settings["command"], part, origin.sheet, own / "command", threads
            )
            measured = measure(returned, *arguments)
        shutil.rmtree(own / "command")
        results.append(replace(measured, facts=measured.facts | {"source": part.source}))
    return results


def saved_parts(folder: Path) -> list[Measured]:
    return [Measured.load(part) for part in sorted(folder.glob("[0-9]*"))]
