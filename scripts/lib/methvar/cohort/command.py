"""Handing raw files to a user's own program, such as a minfi or SeSAMe script."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from methvar.cohort.settings import Command
from methvar.errors import InputError
from methvar.io.parts import Part
from methvar.io.sheet import Sheet
from methvar.progress import logger

_PLACES = ("{raw}", "{samples}", "{betas}")
_LAST_LINES = 15


def command_words(command: Command) -> list[str]:
    """No shell is involved, so paths and sample names stay text."""
    try:
        words = shlex.split(command) if isinstance(command, str) else list(map(str, command))
    except ValueError as error:
        raise InputError(f"{error}. Give the command as a list of words.") from None
    if not words or not shutil.which(words[0]):
        raise InputError(
            f"the program '{''.join(words[:1])}' is not on the PATH, or may not be run. Install "
            "it, or start the command with its interpreter, as in `Rscript normalise.R`."
        )
    if not any(place in word for word in words for place in _PLACES):
        return [*words, *_PLACES]
    if not any("{betas}" in word for word in words):
        raise InputError("it has no {betas}. Add that where the program takes its output's path.")
    return words


def command_files(command: Command) -> list[Path]:
    """The program, scripts and data that it names, whose change should rerun it."""
    program, *words = command_words(command)
    named = [shutil.which(program) or "", *words, *(word.partition("=")[2] for word in words)]
    return [Path(word) for word in named if os.path.isfile(word)]  # noqa: PTH113


def _linked_idats(part: Part, raw: Path) -> list[str]:
    """Links to just these samples' files. Returns each path less `_Grn.idat`, as minfi wants."""
    stems = []
    for number, sample in enumerate(part.samples, 1):
        folder = raw / str(number)
        folder.mkdir(parents=True)
        green, red = part.idats[sample]
        stem = folder / green.name[: green.name.lower().rindex("grn.idat") - 1]
        for file, channel in [(green, "Grn"), (red, "Red")]:
            suffix = ".gz" * (file.suffix.lower() == ".gz")
            Path(f"{stem}_{channel}.idat{suffix}").symlink_to(file.resolve())
        stems.append(str(stem))
    return stems


def run_command(command: Command, part: Part, sheet: Sheet, folder: Path, threads: int) -> Part:
    """The part that the program returns: a matrix of beta values, still to be checked."""
    folder = folder.resolve()
    folder.mkdir(parents=True)
    table = sheet.table.loc[part.samples]
    raw = part.matrix.resolve() if part.matrix else folder / "idat"
    if part.idats:
        table = table.assign(Basename=_linked_idats(part, raw))
    samples, betas, log = folder / "samples.tsv", folder / "betas.tsv", folder / "command.log"
    table.to_csv(samples, sep="\t", na_rep="NA")
    words = command_words(command)
    for place, value in zip((*_PLACES, "{threads}"), (raw, samples, betas, threads), strict=True):
        words = [word.replace(place, str(value)) for word in words]

    logger.info("running %s", shlex.join(words))
    try:
        with log.open("wb") as output:
            status = subprocess.call(words, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    except OSError as error:
        raise InputError(f"'{words[0]}' cannot be started: {error.strerror}.") from error
    said = log.read_text(encoding="utf-8", errors="replace").splitlines()
    if status or not betas.is_file():
        fault = f"failed with status {status}" if status else "wrote no matrix to {betas}"
        ending = "".join(f"\n  | {line}" for line in said[-_LAST_LINES:]) or " nothing."
        raise InputError(f"`{words[0]}` {fault}. Correct the command. It printed:{ending}")
    logger.info("\n".join(["the command finished", *said[-_LAST_LINES:]]))
    return Part("betas", part.samples, part.platform, betas, part.aliases)
