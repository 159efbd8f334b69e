"""The regions that were found, as BED tracks for a genome browser."""

from pathlib import Path

import numpy as np
import pandas as pd

_COLOURS = {
    "hypervariable_hypermethylated": "213,94,0",
    "hypervariable_hypomethylated": "0,114,178",
    "hypovariable_hypermethylated": "230,159,0",
    "hypovariable_hypomethylated": "86,180,233",
}
_LONGEST_NAME = 255


def _bed_rows(hits: pd.DataFrame) -> str:
    hits = hits.sort_values(["chrom", "start", "end", "name"])
    # Browsers split at spaces. Behind its set, no name can be taken for a number or a formula.
    names = (hits["set"] + ":" + hits["name"]).str.replace(r'[\s"]+', "_", regex=True)
    scores = np.minimum(-100 * np.log10(hits["q"].clip(lower=1e-300)), 1000).round().astype(int)
    colours = [_COLOURS.get(name, "0,0,0") for name in hits["class"]]
    rows = zip(hits["chrom"], hits["start"] - 1, hits["end"], names, scores, colours, strict=True)
    return "".join(
        f"{chrom}\t{start}\t{end}\t{name[:_LONGEST_NAME]}\t{score}\t.\t{start}\t{end}\t{colour}\n"
        for chrom, start, end, name, score, colour in rows
    )


def write_tracks(
    hits: pd.DataFrame, summary: pd.DataFrame, build: str | None, folder: Path
) -> None:
    """A BED file per row of `summary`: the significant regions, or else the selected."""
    folder.mkdir(parents=True, exist_ok=True)
    keys = ["set", "approach", "method"]
    shown = hits[hits["significant"].fillna(True).to_numpy(bool)]
    lists = dict(iter(shown.groupby(keys)))
    for row in summary.itertuples():
        key = (row.set, row.approach, row.method)
        name, kind = ".".join(key), "significant" if row.permutations else "selected"
        track = f'track name="{name}" description="{", ".join(key)}: {kind} regions" itemRgb=On'
        track += f" db={build}\n" if build else "\n"
        rows = _bed_rows(lists[key]) if key in lists else ""
        (folder / f"{name}.bed").write_text(track + rows, encoding="utf-8")
