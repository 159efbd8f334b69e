"""How complete bisulfite conversion was, from an array's own controls."""

import numpy as np
import pandas as pd

from methvar.stats.arrays import Array

# Controls this close to the background measure noise, which would read as 50% converted.
_LEAST_TIMES_BACKGROUND = 2


def conversion_controls(controls: pd.DataFrame) -> tuple[Array, Array]:
    """Addresses of type I controls (converted above unconverted), and of type II controls."""
    kinds = controls["type"].str.upper()
    chosen = controls[kinds.str.startswith("BISULFITE CONVERSION", na=False)]
    labels = chosen["name"].fillna("").astype("str").str.upper().str.extract(r"([CU]\d+)$")[0]
    address = dict(zip(labels.dropna(), chosen["address"][labels.notna()], strict=True))
    pairs = [
        (address[label], address[f"U{label[1:]}"])
        for label in address
        if label.startswith("C") and f"U{label[1:]}" in address
    ]
    singles = controls["address"][kinds.isin(["BISULFITE CONVERSION II"])]
    return np.array(pairs, np.int64).reshape(-1, 2).T, singles.to_numpy(np.int64)


def conversion(intensities: Array, pairs: Array, singles: Array, background: Array) -> float:
    """The median over controls of converted / (converted + unconverted) signal.

    A type I pair is read in its brighter colour, since platforms number the colours differently.
    A type II control is red when converted and green when not.
    """
    colour = (intensities[:, pairs].sum(axis=1) - 2 * background[:, None]).argmax(axis=0)
    green, red = intensities[:, singles]
    converted = np.concatenate([intensities[colour, pairs[0]], red])
    total = converted + np.concatenate([intensities[colour, pairs[1]], green])
    noise = np.concatenate([2 * background[colour], np.full(len(singles), background.sum())])
    lit = total > _LEAST_TIMES_BACKGROUND * noise
    return float(np.median(converted[lit] / total[lit])) if lit.any() else np.nan
