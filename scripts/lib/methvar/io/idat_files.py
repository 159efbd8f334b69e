"""Finding each sample's pair of IDAT files in a folder."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

import pandas as pd

from methvar.errors import InputError, Problems, listing
from methvar.io import reader, text
from methvar.io.idat import count_addresses, platform_of
from methvar.io.numbers import without_point
from methvar.io.sheet import Level, Sheet, read_sheet

Pair = tuple[Path, Path]  # green, red

IDAT_ENDING = re.compile(r"[_.-](grn|green|red)\.idat(\.gz)?$", re.IGNORECASE)
_PLACE = re.compile(r"(?<!\d)(\d{8,})[_.-](R\d\dC\d\d|[A-L])(?![^\W_])", re.IGNORECASE)
_ACCESSION = re.compile(r"GSM\d+(?![^\W_])", re.IGNORECASE)
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+?\d+", re.IGNORECASE)
# Headings without case or punctuation, the most telling first.
_NAME_COLUMNS = ("basename", "idat", "filename", "filenames", "barcode")
_CHIP_COLUMNS = (
    *("sentrixid", "sentrixbarcode", "sentrixbarcodea", "sentrix", "slide", "slideid"),
    *("chipid", "chipbarcode", "beadchip", "chip", "barcode"),
)
_POSITION_COLUMNS = (
    *("sentrixposition", "sentrixpositiona", "sentrixpos", "chipposition", "arrayposition"),
    *("array", "position"),
)
_MOST_PROBLEMS = 10


def _files_under(folder: Path) -> Iterator[Path]:
    """Follows linked folders, each once, and skips hidden files such as macOS's `._` twins."""
    if not folder.is_dir():
        raise InputError(
            f"{folder} is not a folder. Name the folder that holds the IDATs, unpacked from any "
            "archive. Paths are relative to the working directory."
        )
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _arrays_under(folder: Path) -> dict[Path, dict[str, Path]]:
    """Each array, as its path without the ending, with its files by colour."""
    arrays: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in _files_under(folder):
        if (ending := IDAT_ENDING.search(path.name)) and ending.start():
            colour = "red" if ending[1].lower() == "red" else "green"
            # A plain file sorts before the gzip that it was unpacked from.
            arrays[path.with_name(path.name[: ending.start()])].setdefault(colour, path)
    if not arrays:
        raise InputError(
            f"{folder} and its subfolders hold no files that end in _Grn.idat or _Red.idat, plain "
            "or gzipped. Check the path, and unpack any tar or zip archive."
        )
    return arrays


def _by_name(arrays: Iterable[Path]) -> dict[str, set[Path]]:
    """An array answers to its stem, its GEO accession, and its chip and position."""
    named = defaultdict(set)
    for array in arrays:
        names = [array.name]
        if accession := _ACCESSION.match(array.name):
            names.append(accession[0])
        if place := _PLACE.search(array.name):
            names.append(f"{place[1]}_{place[2]}")
        for name in names:
            named[text.tidy(name).casefold()].add(array)
    return named


def _first_column(sheet: Sheet, spellings: Iterable[str]) -> pd.Series:
    """Empty text where the sheet has no such column or no value."""
    heading = sheet.headed(*spellings)
    return sheet.column(heading).fillna("") if heading else pd.Series("", sheet.table.index)


def _shared_tail(array: Path, given: PurePosixPath) -> int:
    same = [a == b for a, b in zip(array.parts[::-1], given.parts[::-1], strict=False)]
    return [*same, False].index(False)


def _called(name: str, named: Mapping[str, set[Path]]) -> set[Path]:
    """A name may be a path from another computer: its folders only decide between namesakes."""
    given = PurePosixPath(IDAT_ENDING.sub("", name.replace("\\", "/")))
    found = named.get(given.name.casefold(), set())
    if len(given.parts) < 2:
        return found
    longest = max((_shared_tail(array, given) for array in found), default=0)
    return {array for array in found if _shared_tail(array, given) == longest}


def _only_array(names: list[str], named: Mapping[str, set[Path]]) -> Path | None:
    """The array on which all of a sample's names that match anything agree."""
    matches = [found for name in names if (found := _called(name, named))]
    if not matches:
        return None
    agreed = set.intersection(*matches)
    if len(agreed) != 1:
        raise InputError(
            f"it matches several arrays: {_path_listing(set.union(*matches))}. Remove the extra "
            "files, or make the sample's id, barcode, position and Basename point to one array."
        )
    return agreed.pop()


def _path_listing(paths: Iterable[Path]) -> str:
    return ", ".join(map(str, sorted(paths)[:4]))


def _pair(files: Mapping[str, Path]) -> Pair:
    if len(files) == 1:
        ((colour, path),) = files.items()
        other = "_Red.idat" if colour == "green" else "_Grn.idat"
        raise InputError(
            f"{path} has no {other} file beside it. Add that file, or leave the sample out."
        )
    return files["green"], files["red"]


def _unmatched_error(
    tried: Mapping[str, list[str]], chips: pd.Series, arrays: Iterable[Path], folder: Path
) -> InputError:
    rounded = [sample for sample in tried if _ROUNDED.fullmatch(chips[sample])]
    if rounded:
        return InputError(
            f"a spreadsheet has rounded the chip barcodes of {listing(rounded)}, such as "
            f"'{chips[rounded[0]]}' in column '{chips.name}'. Format that column as text and "
            "enter the barcodes again from the file names."
        )
    first, names = next(iter(tried.items()))
    return InputError(
        f"{folder} has no IDATs for {len(tried):,} of the {len(chips):,} samples: "
        f"{listing(tried)}. For '{first}' the names tried were {listing(names)}; the folder has "
        f"{listing((array.name for array in arrays), most=3)}. Add the files, or give the sheet "
        "the columns Sentrix_ID and Sentrix_Position, or Basename."
    )


def _require_own_arrays(idats: Mapping[str, Pair]) -> None:
    owners = defaultdict(list)
    for sample, (green, _) in idats.items():
        owners[green].append(sample)
    for green, samples in owners.items():
        if len(samples) > 1:
            raise InputError(
                f"the samples {listing(samples)} all match {green}. Give each its own barcode "
                "and position, or Basename."
            )


def _raise_first(problems: Problems) -> None:
    if (more := len(problems.messages) - _MOST_PROBLEMS) > 0:
        problems.messages[_MOST_PROBLEMS:] = [f"{more:,} more problems with IDAT files follow."]
    problems.raise_any()


def find_idats(folder: Path, sheet: Sheet) -> dict[str, Pair]:
    """The green and red file of each sample, in the sheet's order. Other files are ignored."""
    arrays = _arrays_under(folder)
    named = _by_name(arrays)
    basenames = _first_column(sheet, _NAME_COLUMNS)
    chips = _first_column(sheet, _CHIP_COLUMNS).map(without_point)
    positions = _first_column(sheet, _POSITION_COLUMNS)
    idats, unmatched, problems = {}, {}, Problems()
    for sample, basename, chip, position in zip(
        sheet.table.index, basenames, chips, positions, strict=True
    ):
        place = f"{chip}_{position}" if chip and position else ""
        names = [name for name in dict.fromkeys([basename, place, sample]) if name]
        with problems.at(f"{sheet.path}, sample '{sample}'"):
            if array := _only_array(names, named):
                idats[sample] = _pair(arrays[array])
            else:
                unmatched[sample] = names
    with problems.at(sheet.path):
        if unmatched:
            raise _unmatched_error(unmatched, chips, arrays, folder)
        _require_own_arrays(idats)
    _raise_first(problems)
    return idats


def check_chips(idats: Mapping[str, Pair]) -> str | None:
    """The platform that all arrays share, from headers only; None if their size is not known."""
    samples_on, problems = defaultdict(list), Problems()
    for sample, (green, red) in idats.items():
        with problems.at(f"sample '{sample}'"):
            count = count_addresses(green)
            if count != (other := count_addresses(red)):
                raise InputError(
                    f"{green} has {count:,} addresses and {red} has {other:,}. Use the two files "
                    "of one scan."
                )
            samples_on[platform_of(count)].append(sample)
    _raise_first(problems)
    if len(samples_on) > 1:
        kinds = [f"{name or 'unknown'} ({listing(ids)})" for name, ids in samples_on.items()]
        raise InputError(
            f"the IDATs are from different chip types: {'; '.join(kinds)}. Make one cohort of "
            "each type."
        )
    return next(iter(samples_on), None)


def _is_illumina_sheet(path: Path) -> bool:
    if path.suffix.lower() == ".csv" and not path.name.startswith("~"):
        with suppress(InputError):
            head = next(reader.text_blocks(path), "")
            return bool(re.search(r"sentrix.?pos|\bbasename\b", head, re.IGNORECASE))
    return False


def sheet_of_folder(folder: Path, id_column: Level | None = None) -> Sheet:
    """The Illumina sample sheet in the folder, or else a sheet made from the files' names."""
    sheets = [path for path in _files_under(folder) if _is_illumina_sheet(path)]
    if len(sheets) > 1:
        raise InputError(
            f"{folder} holds {len(sheets)} sample sheets: {_path_listing(sheets)}. Name the one "
            "to use, or one that joins them, under the cohort's `samples`."
        )
    if sheets:
        return read_sheet(sheets[0], id_column)
    stems = sorted({text.tidy(array.name) for array in _arrays_under(folder)})
    places = [found.groups() if (found := _PLACE.search(stem)) else (None, None) for stem in stems]
    index = pd.Index(stems, name="sample")
    table = pd.DataFrame(places, index=index, columns=["chip", "position"], dtype="str")
    return Sheet(table, str(folder))
