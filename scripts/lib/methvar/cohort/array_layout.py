"""Where a manifest's probes and controls sit among an array's bead addresses."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from methvar.errors import InputError, listing
from methvar.io.annotation.model import Annotation
from methvar.stats.arrays import Array

GREEN, RED = 0, 1
WITHDRAWN, NO_COLOUR = "withdrawn by Illumina", "no colour channel in the annotation"

_MOST_WITHOUT_COLOUR = 0.01
_NEEDED = {
    "address_a": "address A",
    "address_b": "address B",
    "design": "Infinium design type",
    "channel": "colour channel",
}
_CONTROL_TYPES = {
    "negative": ("NEGATIVE",),
    "green normalisation": ("NORM_C", "NORM_G", "NORMALIZATION-GREEN"),
    "red normalisation": ("NORM_A", "NORM_T", "NORMALIZATION-RED"),
}
_GIVE_PROBES = "Name a full manifest under the cohort's `annotation`, with the key `probes`."
_GIVE_CONTROLS = (
    "Under the cohort's `annotation`, name a table of address, type, colour and name with the key "
    "`controls`, or Illumina's manifest, which lists them, with the key `probes`."
)


def _unread(probes: pd.DataFrame) -> pd.Series:
    """Per probe, why its beads are not read; missing if they are."""
    own = probes.reindex(columns=[*_NEEDED, "withdrawn"])
    reasons = pd.Series(None, probes.index, dtype="str")
    # The Zhou lab gives no colour to the few probes that do not align.
    no_colour = own["design"].isin([1]) & own["address_b"].notna() & own["channel"].isna()
    if no_colour.mean() <= _MOST_WITHOUT_COLOUR:
        reasons[no_colour] = NO_COLOUR
    return reasons.mask(own["withdrawn"].eq(True), WITHDRAWN)


def unread_probes(annotations: Iterable[Annotation | None]) -> pd.DataFrame:
    """`probe` and `reason` for the probes that these annotations' layouts leave out."""
    reasons = pd.concat(_unread(own.probes).dropna() for own in annotations if own)
    return reasons.rename_axis("probe").reset_index(name="reason").drop_duplicates("probe")


def _addressed_probes(probes: pd.DataFrame) -> pd.DataFrame:
    if absent := [words for column, words in _NEEDED.items() if column not in probes]:
        raise InputError(
            f"reading IDATs needs each probe's {', '.join(absent)}, which the annotation lacks. "
            + _GIVE_PROBES
        )
    probes = probes[probes["address_a"].notna() & _unread(probes).isna()]
    if probes.empty:
        raise InputError(f"no probe of the annotation has an address. {_GIVE_PROBES}")
    paired = probes["address_b"].notna() & probes["channel"].isin(["green", "red"])
    complete = probes["design"].isin([2]) | (probes["design"].isin([1]) & paired)
    if not complete.all():
        raise InputError(
            f"in the annotation, {listing(probes.index[~complete])} lack a design type, or are "
            f"type I without address B or a colour channel. {_GIVE_PROBES}"
        )
    return probes


def _addresses_of(kind: str, controls: pd.DataFrame) -> Array:
    chosen = controls["type"].str.upper().isin(_CONTROL_TYPES[kind])
    if not chosen.any():
        raise InputError(
            f"the annotation has no {kind} controls (type {' or '.join(_CONTROL_TYPES[kind])}). "
            + _GIVE_CONTROLS
        )
    return controls["address"][chosen].to_numpy(np.int64)


def _conversion_controls(controls: pd.DataFrame) -> tuple[Array, Array]:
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


class ArrayLayout:
    """Built once per cohort and only read afterwards, so threads can share it.

    An array's intensities are 2 x `addresses`, green above red. The `*_at` attributes are
    positions in `addresses`; the `*_colour` attributes are rows.
    """

    def __init__(self, annotation: Annotation) -> None:
        probes = _addressed_probes(annotation.probes)
        if annotation.controls is None:
            raise InputError(f"reading IDATs needs the array's control probes. {_GIVE_CONTROLS}")
        controls = annotation.controls.dropna(subset="address")
        self.probes: pd.Index = probes.index
        self.type_two: Array = (probes["design"] == 2).to_numpy(bool)
        self.is_snp: Array = np.asarray(probes.index.str.match(r"rs\d"))
        self.n_cpg: Array | None = None
        if "n_cpg" in probes:
            self.n_cpg = probes["n_cpg"].fillna(0).to_numpy(np.int8)

        first = probes["address_a"].to_numpy(np.int64)
        second = np.where(self.type_two, first, probes["address_b"].fillna(0).to_numpy(np.int64))
        listed = np.concatenate([first, second, controls["address"].to_numpy(np.int64)])
        self.addresses, at = np.unique(listed, return_inverse=True)
        self.unmethylated_at, self.methylated_at, _ = np.split(at, [len(first), 2 * len(first)])
        colour = np.where(probes["channel"].isin(["red"]), RED, GREEN)
        self.methylated_colour = np.where(self.type_two, GREEN, colour)
        self.unmethylated_colour = np.where(self.type_two, RED, colour)

        self.controls_at = {
            kind: self.addresses.searchsorted(_addresses_of(kind, controls))
            for kind in _CONTROL_TYPES
        }
        self.conversion_pairs_at, self.conversion_singles_at = (
            self.addresses.searchsorted(found) for found in _conversion_controls(controls)
        )

    def signals(self, intensities: Array) -> tuple[Array, Array]:
        """Each probe's methylated and unmethylated intensity."""
        return (
            intensities[self.methylated_colour, self.methylated_at],
            intensities[self.unmethylated_colour, self.unmethylated_at],
        )
