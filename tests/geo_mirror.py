"""A real HTTP server on loopback, and constructed series in GEO's folder layout for it to serve."""

import gzip
import hashlib
import tarfile
import threading
from collections import defaultdict
from contextlib import suppress
from csv import QUOTE_NONE
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import zip_longest
from pathlib import Path
from urllib.parse import quote

import pandas as pd

LINKS = "ftp://geo.invalid/geo"  # in metadata; no such host exists


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    range: str | None


class Mirror:
    """Serves `root` at `.url` within a `with` block, and logs `.requests`.

    With `ranges` off it is `python -m http.server`; with `if_range` off it ignores that header.
    With `refuse_first`, the first GET of every path is answered 403.
    """

    def __init__(self, root, ranges=True, listings=True, if_range=True, refuse_first=False):
        self.root, self.ranges, self.listings, self.if_range = (
            Path(root),
            ranges,
            listings,
            if_range,
        )
        self.refuse_first, self._asked = refuse_first, set()
        self.requests = []
        self.retry_after = "0"
        self.stopping = threading.Event()
        self._faults = defaultdict(list)

    def fail(self, name, *faults):
        """The next GETs of paths ending in `name` meet these faults, one each.

        A fault is a status code, "drop" (hang up halfway), "stall" (fall silent halfway), "html"
        (an error page with status 200) or None (no fault). Planning a series asks for its matrix
        once, so `fail("matrix.txt.gz", None, "drop")` breaks the download of the values.
        """
        self._faults[name] += faults

    def recover(self):
        self._faults.clear()

    def next_fault(self, path):
        if self.refuse_first and path not in self._asked:
            self._asked.add(path)
            return 403
        due = (faults for name, faults in self._faults.items() if faults and path.endswith(name))
        return next(due, [None]).pop(0)

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, mirror, *arguments):
        self.mirror = mirror
        super().__init__(*arguments, directory=mirror.root)

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # a client that wants only the first rows hangs up
            super().handle()

    def list_directory(self, path):
        return super().list_directory(path) if self.mirror.listings else self.send_error(403)

    def do_HEAD(self):
        self.mirror.requests.append(Request("HEAD", self.path, None))
        super().do_HEAD()

    def do_GET(self):
        self.mirror.requests.append(Request("GET", self.path, self.headers["Range"]))
        fault, file = self.mirror.next_fault(self.path), Path(self.translate_path(self.path))
        if isinstance(fault, int):
            self._send(fault, b"", {"Retry-After": self.mirror.retry_after})
        elif fault == "html":
            self._send(200, b"<!DOCTYPE html>\n<html><body>Try again later</body></html>", {})
        elif file.is_file() and (fault or self.mirror.ranges):
            self._send(*self._file(file.read_bytes()), fault)
        else:
            super().do_GET()

    def _file(self, content):
        tag = f'"{hashlib.sha1(content).hexdigest()}"'
        current = self.headers["If-Range"] in (None, tag) or not self.mirror.if_range
        if not (self.mirror.ranges and self.headers["Range"] and current):
            return 200, content, {"ETag": tag}
        start, size = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")), len(content)
        if start >= size:
            return 416, b"", {"Content-Range": f"bytes */{size}"}
        return (
            206,
            content[start:],
            {"ETag": tag, "Content-Range": f"bytes {start}-{size - 1}/{size}"},
        )

    def _send(self, status, body, headers, fault=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault else body)
        if fault == "stall":
            self.mirror.stopping.wait()


def folder_of(accession):
    kind = {"GSE": "series", "GSM": "samples"}[accession[:3]]
    return f"{kind}/{accession[:3]}{accession[3:-3]}nnn/{accession}"


def write_series(
    root,
    accession,
    betas,
    sheet,
    platform="GPL13534",
    files=None,
    idats=None,
    sample_files=True,
    kind="Methylation profiling by array",
    title="A constructed series",
    first_gsm=1_000_001,
):
    """Writes a constructed series under `root`. Returns each sheet id's GSM accession.

    `betas` is probes x sheet ids, or None for an empty table. Ids become titles, and accessions
    rise in the sheet's order. The sheet's columns become characteristics, ragged where a cell is
    missing, except `title`, `source name`, `description`, `description 2` and `platform` (GPL ids,
    for a series on several). `files` maps supplementary names to text or bytes, gzipped here if
    named .gz. `idats` maps ids to (green, red) paths: they go into the RAW archive and, with
    `sample_files`, into the samples' folders too.
    """
    root, folder = Path(root), folder_of(accession)
    gsm = {sample: f"GSM{first_gsm + at}" for at, sample in enumerate(sheet.index)}
    for name, content in (files or {}).items():
        write_file(root / folder / "suppl" / name, content)
    links = _write_idats(root, accession, gsm, idats, sample_files) if idats else {}
    names = [*([f"{accession}_RAW.tar"] if idats else []), *(files or {})]
    sheet = sheet if "platform" in sheet else sheet.assign(platform=platform)
    series = [
        ("title", title),
        ("geo_accession", accession),
        ("type", kind),
        *(("supplementary_file", f"{LINKS}/{folder}/suppl/{name}") for name in names),
        *(("platform_id", gpl) for gpl in sheet["platform"].unique()),
    ]
    for gpl, samples in sheet.groupby("platform"):
        lines = [_line(f"!Series_{field}", [value]) for field, value in series]
        lines += ["", *_sample_lines(samples, gsm, links), "!series_matrix_table_begin"]
        table = pd.DataFrame(columns=samples.index) if betas is None else betas[samples.index]
        lines.append(_line('"ID_REF"', [gsm[sample] for sample in samples.index]))
        rows = table.rename(index='"{}"'.format).to_csv(
            sep="\t", header=False, na_rep="null", quoting=QUOTE_NONE, quotechar="'"
        )
        stem = accession if len(samples) == len(sheet) else f"{accession}-{gpl}"
        content = "\n".join([*lines, f"{rows}!series_matrix_table_end\n"])
        write_file(root / folder / "matrix" / f"{stem}_series_matrix.txt.gz", content)
    return gsm


def write_file(path, content):
    data = content.encode() if isinstance(content, str) else content
    if path.suffix == ".gz" and not data.startswith(b"\x1f\x8b"):
        data = gzip.compress(data, compresslevel=1, mtime=0)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _line(key, cells):
    return "\t".join([key, *(f'"{cell}"' for cell in cells)])


def _ragged(key, cells):
    return [_line(key, row) for row in zip_longest(*cells, fillvalue="")]


def _sample_lines(sheet, gsm, links):
    own = {
        "source name": "source_name_ch1",
        "description": "description",
        "description 2": "description",
        "platform": "platform_id",
    }
    traits = sheet.drop(columns=[*own, "title"], errors="ignore").astype(object)
    cells = [[f"{k}: {v}" for k, v in row.dropna().items()] for _, row in traits.iterrows()]
    return [
        _line("!Sample_title", sheet.get("title", sheet.index)),
        _line("!Sample_geo_accession", [gsm[sample] for sample in sheet.index]),
        *(_line(f"!Sample_{own[name]}", sheet[name].fillna("")) for name in own if name in sheet),
        *_ragged("!Sample_characteristics_ch1", cells),
        *_ragged("!Sample_supplementary_file", [links.get(s, ["NONE"]) for s in sheet.index]),
    ]


def _write_idats(root, accession, gsm, idats, sample_files):
    archive = root / folder_of(accession) / "suppl" / f"{accession}_RAW.tar"
    archive.parent.mkdir(parents=True, exist_ok=True)
    links, index = defaultdict(list), ["#Archive/File\tName\tTime\tSize\tType"]
    with tarfile.open(archive, "w") as tar:
        for sample, pair in idats.items():
            for path in map(Path, pair):
                name = f"{gsm[sample]}_{path.name.removesuffix('.gz')}.gz"
                file = root / folder_of(gsm[sample]) / "suppl" / name
                write_file(file, path.read_bytes())
                tar.add(file, name)
                index.append(f"File\t{name}\t01/17/2021 06:19:10\t{file.stat().st_size}\tIDAT")
                if sample_files:
                    links[sample].append(f"{LINKS}/{quote(str(file.relative_to(root)))}")
                else:
                    file.unlink()
    write_file(archive.with_name("filelist.txt"), "\n".join(index) + "\n")
    return links
