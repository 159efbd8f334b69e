"""A cohort's annotation: the user's own files, and downloads for the needs that they leave."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from methvar.errors import InputError
from methvar.io.annotation import genes, genome, lists
from methvar.io.annotation.controls import read_controls
from methvar.io.annotation.downloads import Mirrors, sources
from methvar.io.annotation.merge import merged, with_flag
from methvar.io.annotation.model import Annotation, AnnotationFiles, Need
from methvar.io.annotation.own import OwnFiles, open_own
from methvar.io.annotation.probes import open_probes, ordering_for, read_probes
from methvar.io.annotation.table import open_table
from methvar.io.annotation.tss import read_tss

Fetch = Callable[[str], Path]

# What each need is called, and the key for a file that meets it.
_NEEDS = {
    "addresses": ("bead addresses and channels", "probes"),
    "design": ("probe designs (type I or II)", "probes"),
    "genes": ("the probes' genes", "probes"),
    "positions": ("hg19 or hg38 positions of the probes", "probes"),
    "controls": ("the control probes", "controls"),
    "tss": ("transcription start sites", "tss"),
    "snp": ("the probes with SNPs", "snps"),
    "cross_reactive": ("the cross-reactive probes", "cross_reactive"),
}


@dataclass
class _Parts:
    """What has been read so far, under the path or URL that it came from."""

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    lists: dict[tuple[str, str], pd.Index] = field(default_factory=dict)  # by flag and source
    controls: pd.DataFrame | None = None
    tss: pd.DataFrame | None = None
    tss_source: str = ""
    unlabelled: set[str] = field(default_factory=set)  # own files that state no build
    downloads: Collection[str] = ()
    dated: dict[str, int] = field(default_factory=dict)

    def add_probes(self, source: str, probes: pd.DataFrame, controls: pd.DataFrame | None) -> None:
        if "gene" in probes:
            is_date = self.note_dates(source, probes["gene"])
            for name in probes.columns.intersection(["gene", "region"]):
                probes[name] = probes[name].mask(is_date)
        self.tables[source] = probes
        if self.controls is None:
            self.controls = controls

    def add_tss(self, source: str, sites: pd.DataFrame) -> None:
        self.tss = sites[~self.note_dates(source, sites["gene"])].reset_index(drop=True)
        self.tss_source = source

    def note_dates(self, source: str, symbols: pd.Series) -> pd.Series:
        if (is_date := genes.dated(symbols, source, source not in self.downloads)).any():
            self.dated[source] = self.dated.get(source, 0) + int(is_date.sum())
        return is_date

    def placed(self) -> dict[str, pd.DataFrame]:
        tables = {source: table for source, table in self.tables.items() if "pos" in table}
        return tables if self.tss is None else tables | {self.tss_source: self.tss}


def _downloads(
    needs: Collection[Need], met: set[str], platform: str | None, build: str, mirrors: Mirrors
) -> dict[str, str]:
    """The URL for each need that is not met."""
    wanted = {*needs, *(["controls"] if "addresses" in needs else [])} - met
    if platform is None:
        if lacking := [_NEEDS[need] for need in _NEEDS if need in wanted]:
            raise InputError(
                *(
                    f"this run needs {what}. Set `platform`, or give a file with them as "
                    f"`annotation: {key}`."
                    for what, key in lacking
                )
            )
        return {}
    urls = sources(platform, build, mirrors)
    if any(urls[need] == urls["controls"] for need in wanted - {"controls"}):
        wanted.add("current")
    return {need: url for need, url in urls.items() if need in wanted}


def _default_build(platform: str | None, placed: dict[str, pd.DataFrame]) -> str:
    """The platform's own, unless the positions fit only the other."""
    overruns = {}
    for build in ("hg38", "hg19") if platform == "epicv2" else ("hg19", "hg38"):
        overruns[build] = [
            source
            for source, table in placed.items()
            if genome.past_the_end(table["chrom"], table["pos"], build).any()
        ]
        if not overruns[build]:
            return build
    raise InputError(
        f"the positions are of different builds, or of neither hg19 nor hg38: {overruns['hg19'][0]}"
        f" runs past the chromosome ends of hg19, and {overruns['hg38'][0]} past those of hg38. "
        "Give every file in one of the two, and name it in `annotation: build`."
    )


def _read_own(own: OwnFiles) -> _Parts:
    parts = _Parts(controls=read_controls(own.controls) if own.controls else None)
    for file in own.probes:
        path = file.table.path
        parts.add_probes(str(path), *read_probes(file, ordering_for(file, own.probes)))
        if "positions" in file.gives and not file.build:
            parts.unlabelled.add(str(path))
    if own.tss:
        parts.add_tss(str(own.tss.path), read_tss(own.tss))
        if not genome.stated_build(own.tss):
            parts.unlabelled.add(parts.tss_source)
    parts.lists = {(flag, str(path)): lists.read_list(path, flag) for flag, path in own.lists}
    return parts


def _download(parts: _Parts, urls: dict[str, str], build: str, fetch: Fetch) -> None:
    parts.downloads = paths = {url: fetch(url) for url in dict.fromkeys(urls.values())}
    for need, url in urls.items():
        if need == "controls":
            if parts.controls is None:
                parts.controls = read_controls(paths[url])
        elif need == "tss":
            parts.add_tss(url, read_tss(open_table(paths[url])))
        elif need == "current":
            first = parts.tables[next(iter(paths))]  # Illumina's manifest leads the downloads
            first["withdrawn"] = lists.withdrawn(first.index, lists.read_list(paths[url]), url)
        elif need in ("snp", "cross_reactive"):
            parts.lists[need, url] = lists.read_list(paths[url], need)
            lists.require_match(parts.lists[need, url], pd.Index([]), url)
        else:
            file = open_probes(paths[url], build)
            if need not in file.gives:
                what, key = _NEEDS[need]
                raise InputError(f"{url} lacks {what}. Give them as `annotation: {key}`.")
            if url not in parts.tables:
                parts.add_probes(url, *read_probes(file, ordering_for(file, [])))


def _probe_table(parts: _Parts, own: list[str]) -> pd.DataFrame:
    probes = merged(parts.tables)
    described = probes.index
    for (flag, source), ids in parts.lists.items():
        if source in own:
            lists.require_match(ids, described, source)
            lists.require_selective(ids, described, source)
        probes = with_flag(probes, flag, ids)
    return probes


def check_annotation(
    settings: AnnotationFiles, platform: str | None, needs: Collection[Need]
) -> None:
    """What can be known from the files' first lines, without the network."""
    own = open_own(settings)
    build = own.build or _default_build(platform, {})
    _downloads(needs, own.gives, platform, build, Mirrors("", ""))


def load_annotation(
    settings: AnnotationFiles,
    platform: str | None,
    needs: Collection[Need],
    mirrors: Mirrors,
    fetch: Fetch,
) -> Annotation:
    own = open_own(settings)
    parts = _read_own(own)
    build = own.build or _default_build(platform, parts.placed())
    for source, table in parts.placed().items():
        genome.require_within(table["chrom"], table["pos"], build, source)
    met = own.gives - ({"controls"} if parts.controls is None else set())
    urls = _downloads(needs, met, platform, build, mirrors)
    _download(parts, urls, build, fetch)
    files = [str(path) for path in settings.paths()]
    probes = _probe_table(parts, files)
    if parts.unlabelled and parts.tss is not None and "pos" in probes:
        genome.require_tss_fit(probes, parts.tss, " and ".join(parts.placed()))
    read = [*files, *dict.fromkeys(urls.values())]
    return Annotation(probes, parts.controls, parts.tss, build, read, parts.dated)
