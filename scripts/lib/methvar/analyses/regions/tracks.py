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


def bed_track(
    name: str, description: str, build: str | None, regions: pd.DataFrame, colours: pd.Series
) -> str:
    """BED9 text, from a table with `set`, `name`, `chrom`, `start`, `end` and `q`."""
    track = f'track name="{name}" description="{description}" itemRgb=On'
    hits = regions.assign(colour=colours.fillna("0,0,0")).sort_values(
        ["chrom", "start", "end", "name"]
    )
    # Browsers split at spaces. Behind its set, no name can be taken for a number or a formula.
    names = (hits["set"] + ":" + hits["name"]).str.replace(r'[\s"]+', "_", regex=True)
    scores = np.minimum(-100 * np.log10(hits["q"].clip(lower=1e-300)), 1000).round().astype(int)
    rows = zip(
        hits["chrom"], hits["start"] - 1, hits["end"], names, scores, hits["colour"], strict=True
    )
    return (f"{track} db={build}\n" if build else f"{track}\n") + "".join(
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
        own = lists.get(key, shown.iloc[:0]).reset_index(drop=True)
        text = bed_track(
            name, f"{', '.join(key)}: {kind} regions", build, own, own["class"].map(_COLOURS)
        )
        (folder / f"{name}.bed").write_text(text, encoding="utf-8")
