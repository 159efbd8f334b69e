"""A cohort on disk: betas.npy (float32, probes x samples), its two indexes and store.json."""

import shutil
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.lib import format as npy

from methvar import __version__
from methvar.errors import InputError
from methvar.io.sheet import Sheet
from methvar.io.tables import read_json, read_table, write_json, write_table
from methvar.stats.arrays import Array
from methvar.stats.scales import BETA_CLIP

FORMAT_VERSION = 1
# store.json comes last: a folder that has it is whole.
FILES = ("betas.npy", "probes.tsv", "samples.tsv", "store.json")
_DTYPE = np.dtype("<f4")


class Store:
    """Reads rows on demand, without mapping the file: mapped pages count as a job's memory."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.facts = read_json(self.folder / "store.json")
        if self.facts["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{self.folder} has format {self.facts['format_version']}, from a later methvar "
                f"than this one ({__version__}). Upgrade methvar."
            )
        with (self.folder / "betas.npy").open("rb") as stream:
            npy.read_magic(stream)
            (self.n_probes, self.n_samples), _, _ = npy.read_array_header_1_0(stream)
            self._offset = stream.tell()
        whole = self._offset + self.n_probes * self.n_samples * _DTYPE.itemsize
        if (self.folder / "betas.npy").stat().st_size != whole:
            raise InputError(f"{self.folder}/betas.npy is cut short. Delete it and run again.")

    @property
    def simulated(self) -> bool:
        return self.facts["provenance"]["source"] == "simulated"

    @cached_property
    def probes(self) -> pd.Index:
        return pd.Index(read_table(self.folder / "probes.tsv", text=None)["probe"].fillna("NA"))

    @cached_property
    def sheet(self) -> Sheet:
        """In the order of the matrix's columns."""
        table = read_table(self.folder / "samples.tsv", text=None)
        table = table.fillna({table.columns[0]: "NA"}).set_index(table.columns[0])
        return Sheet(table, self.facts["provenance"]["sheet"])

    def spans(self, rows: int) -> list[slice]:
        return [slice(at, min(at + rows, self.n_probes)) for at in range(0, self.n_probes, rows)]

    def read(self, span: slice) -> Array:
        """Probes x samples."""
        values = np.fromfile(
            self.folder / "betas.npy",
            dtype=_DTYPE,
            count=(span.stop - span.start) * self.n_samples,
            offset=self._offset + span.start * self.n_samples * _DTYPE.itemsize,
        )
        return values.reshape(-1, self.n_samples)


def _write_header(stream: BinaryIO, probes: int, samples: int) -> None:
    """NumPy pads the header, so it can be rewritten in place once the row count is known."""
    stream.seek(0)
    header = {"descr": _DTYPE.str, "fortran_order": False, "shape": (probes, samples)}
    npy.write_array_header_1_0(stream, header)


def write_store(
    folder: Path,
    blocks: Iterable[tuple[pa.StringArray, Array]],
    sheet: Sheet,
    provenance: dict[str, Any],
) -> None:
    """Nothing appears in `folder` unless every block was read."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".partial-") as scratch:
        partial, ids, missing, clipped = Path(scratch), [], 0, 0
        with (partial / "betas.npy").open("wb") as stream:
            _write_header(stream, 0, len(sheet.table))
            for probes, values in blocks:
                stream.write(np.ascontiguousarray(values, dtype=_DTYPE).tobytes())
                ids.append(probes)
                missing += np.isnan(values).sum()
                clipped += ((values < BETA_CLIP) | (values > 1 - BETA_CLIP)).sum()
            probe_ids = pa.chunked_array(ids)
            _write_header(stream, len(probe_ids), len(sheet.table))
        write_table(pd.DataFrame({"probe": probe_ids.to_pandas()}), partial / "probes.tsv")
        write_table(sheet.table.reset_index(), partial / "samples.tsv")
        facts = {
            "format_version": FORMAT_VERSION,
            "methvar_version": __version__,
            "probes": len(probe_ids),
            "samples": len(sheet.table),
            "missing_values": missing,
            "clipped_values": clipped,
            "provenance": provenance | {"sheet": sheet.path},
        }
        write_json(facts, partial / "store.json")
        for name in FILES:
            shutil.move(partial / name, folder / name)
