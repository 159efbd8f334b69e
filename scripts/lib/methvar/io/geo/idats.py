"""A series' IDAT files, from each sample's own folder or from the RAW archive."""

import re
import shutil
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from methvar.errors import InputError, listing
from methvar.io.download import Downloads, is_broken_gzip, made_once
from methvar.io.geo.samples import SLOT
from methvar.io.geo.site import Matrix, Site, file_name
from methvar.io.idat_files import IDAT_ENDING, Pair
from methvar.io.web import NotServedError
from methvar.progress import logger, reporting

_CHANNELS = ("Grn", "Red")
_LARGEST_IDAT = 200_000_000  # the largest chips write 15 MB
_MOST_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Idats:
    """Where the metadata say that the IDATs are."""

    accession: str
    links: dict[str, list[str]]  # by sample
    archive: str | None
    indexed: dict[str, list[str]] | None  # the archive's IDATs by sample, if it has an index
    prefer_archive: bool = False

    @property
    def names(self) -> dict[str, list[str]]:
        linked = {sample: list(map(file_name, urls)) for sample, urls in self.links.items()}
        return (self.indexed or {}) | linked

    @property
    def may_exist(self) -> bool:
        return bool(self.names) or (self.archive is not None and self.indexed is None)


def locate_idats(site: Site, matrices: list[Matrix]) -> Idats:
    files = {s: urls for m in matrices for s, urls in site.sample_files(m.header).items()}
    links = {
        s: idats for s, urls in files.items() if (idats := list(filter(IDAT_ENDING.search, urls)))
    }
    archive = site.files(matrices).get(f"{site.accession}_RAW.tar")
    members = site.archive_members() if archive and len(links) < len(files) else None
    indexed = None if members is None else _by_sample(members, links)
    if indexed:
        indexed = {sample: names for sample, names in indexed.items() if sample in files}
    return Idats(site.accession, links, archive, indexed)


def fetch_idats(idats: Idats, samples: list[str], downloads: Downloads) -> dict[str, Pair]:
    """Prefers the samples' own files to the RAW archive, of which a study may need little."""
    use_archive = idats.archive is not None and (
        idats.prefer_archive
        or downloads.path(idats.archive).exists()
        or any(len(idats.links.get(sample, [])) < 2 for sample in samples)
    )
    if not use_archive:
        if pairs := _from_links(idats, samples, downloads):
            return pairs
        logger.info("the server lacks the samples' own files; using the RAW archive")
    assert idats.archive is not None
    if idats.indexed is not None:
        _pairs(idats.indexed, samples, file_name(idats.archive))  # before a long download
    archive = downloads.fetch(idats.archive, _check_archive)
    return _from_archive(archive, samples, idats.links)


def _from_links(idats: Idats, samples: list[str], downloads: Downloads) -> dict[str, Pair]:
    """Empty if the server has the archive but, it seems, no sample's own files."""
    links, pairs = _pairs(idats.links, samples, idats.accession), {}
    failed: dict[str, InputError] = {}
    in_a_row = 0
    for sample, (green, red) in links.items():
        try:
            pairs[sample], in_a_row = (downloads.fetch(green), downloads.fetch(red)), 0
        except InputError as error:
            failed[sample] = error
            if (in_a_row := in_a_row + 1) == _MOST_FAILURES_IN_A_ROW:
                break
    if not failed:
        return pairs
    has_any = any(downloads.path(url).exists() for pair in links.values() for url in pair)
    if (
        idats.archive
        and not has_any
        and all(isinstance(e, NotServedError) for e in failed.values())
    ):
        return {}
    whole = f", or take the whole archive with `geo_file: {idats.accession}_RAW.tar`"
    raise InputError(
        f"{next(iter(failed.values()))} The IDATs of {listing(failed)} failed; those of "
        f"{len(pairs):,} of {len(links):,} samples have arrived and are kept. If it lasts, list "
        f"the failed under `exclude`{whole if idats.archive else ''}."
    )


def _channel(name: str) -> str:
    return "Red" if re.search(r"(?i)red\.idat(\.gz)?$", name) else "Grn"


def _by_sample(members: Iterable[str], links: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """GEO starts each name with the sample's accession; a link can also claim a name."""
    owners = {file_name(url): sample for sample, urls in links.items() for url in urls}
    found = defaultdict(list)
    for member in filter(IDAT_ENDING.search, members):
        name = member.rpartition("/")[2]
        prefix = re.match(r"(?i)GSM\d+", name)
        if sample := prefix[0].upper() if prefix else owners.get(name):
            found[sample].append(member)
    return dict(found)


def _pairs(
    files: Mapping[str, list[str]], samples: list[str], place: str
) -> dict[str, tuple[str, str]]:
    pairs = {sample: sorted(files.get(sample, []), key=_channel) for sample in samples}
    if not any(pairs.values()):
        raise InputError(
            f"{place} holds no IDAT files for {listing(samples)}. Choose other values with "
            "`geo_file`; `methvar geo` lists the files."
        )
    if odd := [s for s, names in pairs.items() if tuple(map(_channel, names)) != _CHANNELS]:
        raise InputError(
            f"{place} lacks exactly one green and one red IDAT file for {listing(odd)}: the first "
            f"has {listing(map(file_name, pairs[odd[0]]))}. Leave these samples out, or choose "
            "other values with `geo_file`."
        )
    return {sample: (green, red) for sample, (green, red) in pairs.items()}


def _check_archive(path: Path) -> None:
    """A tar cut between two members still reads, but lacks the zeros that end it."""
    try:
        with tarfile.open(path, "r:") as archive:
            archive.getmembers()
            if path.stat().st_size < archive.offset + tarfile.BLOCKSIZE:
                raise tarfile.ReadError("it has no end")
    except tarfile.TarError as error:
        raise InputError(
            f"{path} is not a whole tar archive: {error}. Run again later, or use a mirror."
        ) from error


def _from_archive(
    path: Path, samples: list[str], links: Mapping[str, list[str]]
) -> dict[str, Pair]:
    folder = path.with_name(f"{path.name}.idat")
    with tarfile.open(path, "r:") as archive:
        members = {member.name: member for member in archive if member.isreg()}
        pairs = _pairs(_by_sample(members, links), samples, path.name)

        def extract(sample: str, name: str) -> Path:
            target = folder / _flat_name(sample, name)
            return made_once(target, lambda out: _copy(archive, members[name], out, path))

        return {
            sample: (extract(sample, green), extract(sample, red))
            for sample, (green, red) in reporting(
                pairs.items(), lambda done: f"{done:,} of {len(pairs):,} samples extracted"
            )
        }


def _flat_name(sample: str, member: str) -> str:
    """Built from checked parts, so that no name in an archive can lead out of the folder."""
    slot = SLOT.search(member.rpartition("/")[2])
    stem = f"{sample}_{slot[0]}" if slot else sample
    return f"{stem}_{_channel(member)}.idat{'.gz' * member.lower().endswith('.gz')}"


def _copy(archive: tarfile.TarFile, member: tarfile.TarInfo, target: Path, path: Path) -> None:
    remedy = "Leave that sample out, or delete the archive to download it again."
    if member.size > _LARGEST_IDAT:
        raise InputError(f"{path}: {listing([member.name])} is too large for an IDAT. {remedy}")
    source = archive.extractfile(member)
    assert source is not None  # it is a regular file
    with source, target.open("wb") as out:
        shutil.copyfileobj(source, out)
    if is_broken_gzip(target):
        raise InputError(f"{path}: {listing([member.name])} is cut short or damaged. {remedy}")
