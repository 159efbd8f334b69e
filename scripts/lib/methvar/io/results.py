"""An analysis's folder of results, as the figures and the report read it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from methvar.io.tables import read_json, read_table

_TEXT_COLUMNS = (
    "probe",
    "sample",
    "group",
    "type",
    "later",
    "comparison",
    "role",
    "matched",
    "level",
    "cohort",
    "source",
    "chrom",
    "class",
    "gene",
    "flags",
    "column",
    "first",
    "second",
    "patient",
    "scenario",
    "marker",
    "set",
    "collection",
    "description",
    "resource",
    "file",
    "hit_genes",
    "influential_sample",
)


class Results:
    def __init__(self, folder: Path, colours: Mapping[str, str] | None = None) -> None:
        """`colours` are those that the study gives to this analysis's groups."""
        self.colours = dict(colours or {})
        self.folder, self.name = folder, folder.name
        self.facts = read_json(folder / "facts.json")

    def table(self, file: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        return read_table(self.folder / file, _TEXT_COLUMNS, columns)

    def title(self, method: str) -> str:
        return self.facts["methods"][method]["title"]

    @property
    def contrast(self) -> str:
        """What is compared, in words."""
        if "groups" not in self.facts or self.facts["kind"] == "quality control":
            return self.facts["kind"]
        groups = list(self.facts["groups"])
        if self.facts["kind"] == "an exposure":
            return f"trend with {self.facts['settings']['exposure']}"
        return f"{groups[1]} against {groups[0]}" if len(groups) == 2 else ", ".join(groups)
