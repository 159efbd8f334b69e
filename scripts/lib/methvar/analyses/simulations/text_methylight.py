"""The MethyLight simulation in plain sentences."""

import pandas as pd

from methvar.analyses.methylight.methods import all_methods
from methvar.io.results import Results
from methvar.render.words import percent, series

_TITLES = {method.name: method.title for method in all_methods()}

CAPTIONS = {
    "model": (
        "Sampling DNA fragments",
        "Simulated tumours in which a share p of the alleles is methylated. With few genomes, PMR "
        "is either 0 or far too high: its SD grows, and the mean of the lowest decile rests on a "
        "few rare values. Tumours with under 0.01 genomes are drawn at 0.01.",
    ),
    "errors": (
        "False-positive rates",
        "The share of data sets with p < 0.05 when the groups do not differ, with its 95% "
        "Monte-Carlo interval. The dashed line is the nominal 5%. The table has unequal groups "
        "for every scenario.",
    ),
    "power": (
        "Power",
        "The share of data sets with p < 0.05, with its 95% Monte-Carlo interval. Methylation is "
        "low in a and moderate in b; in c, some tumours have none. Its variance is small in i, "
        "large in ii, and larger in the cases in iii. The paper's text specifies only a.i, so "
        "only there should the published figures agree.",
    ),
}


def _powers(rows: pd.DataFrame) -> str:
    return "; ".join(
        f"{percent(row.value)} for {_TITLES[str(row.method)]}"
        + ("" if pd.isna(row.published) else f" (published {percent(row.published)})")
        for row in rows.itertuples()
    )


def _range(rows: pd.DataFrame) -> str:
    return f"{rows['value'].min():.1%} to {rows['value'].max():.1%}"


def sentences(results: Results) -> list[str]:
    rates = results.table("rates.tsv").dropna(subset="value")
    sentences = []
    for size, rows in rates[rates["measure"] == "false_positive_rate"].groupby("samples"):
        weighted = rows["method"].str.startswith("wls")
        parts = {"without weights": rows[~weighted], "with weights": rows[weighted]}
        ranges = series(f"{_range(part)} {kind}" for kind, part in parts.items() if len(part))
        sentences.append(
            f"With {size} samples a group, false-positive rates at a nominal 5% were {ranges}. "
            f"Each is uncertain by about {(rows['high'] - rows['low']).median() / 2:.1%}."
        )
    # The paper's size if it was run, and its six methods.
    published = rates.loc[rates["published"].notna(), "samples"]
    size = (published if len(published) else rates["samples"]).max()
    rates = rates[(rates["samples"] == size) & ~rates["method"].str.fullmatch("wls_._log")]
    stated = rates[(rates["experiment"] == "power") & (rates["scenario"] == "a.i")]
    return [
        *sentences,
        f"Power in scenario a.i, with means 0.20 and 0.27 and {size} samples a group: "
        f"{_powers(stated)}.",
        "The paper's means are rounded. With 0.26 for 0.27: "
        f"{_powers(rates[rates['experiment'] == 'rounding'])}.",
    ]
