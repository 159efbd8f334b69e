"""From a comparison's settings and the sample sheet to its samples and model."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from methvar.analyses.comparison.covariates import covariate_columns, numbers
from methvar.errors import InputError, Problems, listing
from methvar.io.sheet import Level, Sheet
from methvar.stats.arrays import Array, group_codes, indicators
from methvar.stats.exchange import Exchange, allowed_swaps
from methvar.stats.linear import independent_columns

SMALLEST_GROUP = 3
FEWEST_LABELLINGS = 100
REPEATS = "a further sample of the same patient"
# The most that shuffled labels may correlate with the real ones before patients are ignored.
_MOST_RETAINED = 0.1

Kind = Literal["two groups", "several groups", "an exposure"]
Settings = dict[str, Any]


@dataclass(frozen=True)
class Design:
    """`samples` has a row per sample used: its store `column`, `code`, `patient` and `stratum`.

    Code 0 is the reference. For an exposure, the codes split the samples at its median; those
    halves give effect sizes only, and the tests use the `exposure` column itself.
    """

    samples: pd.DataFrame
    labels: list[str]
    covariates: dict[str, pd.DataFrame] = field(default_factory=dict)
    paired: bool = False
    left_out: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        if "exposure" in self.samples:
            return "an exposure"
        return "two groups" if len(self.labels) == 2 else "several groups"

    @cached_property
    def codes(self) -> Array:
        return self.samples["code"].to_numpy()

    @property
    def groups(self) -> Array:
        """Each sample's label."""
        return np.array(self.labels)[self.codes]

    @property
    def sizes(self) -> dict[str, int]:
        counts = np.bincount(self.codes, minlength=len(self.labels))
        return dict(zip(self.labels, counts.tolist(), strict=True))

    @cached_property
    def columns(self) -> Array:
        return self.samples["column"].to_numpy()

    @cached_property
    def members(self) -> Array:
        return indicators(self.codes)

    @cached_property
    def effect(self) -> Array:
        """The tested columns."""
        if self.kind == "an exposure":
            return self.samples[["exposure"]].to_numpy() - self.samples["exposure"].mean()
        return self.members[:, 1:]

    @property
    def tested(self) -> int:
        return self.effect.shape[1]

    def _nuisance(self, names: list[str]) -> Array:
        blocks = [self.covariates[name].loc[self.samples.index].to_numpy(float) for name in names]
        columns = np.hstack([np.ones((len(self.samples), 1)), *blocks])
        return columns[:, independent_columns(columns)]

    @cached_property
    def matrix(self) -> Array:
        """Intercept, covariates, effect. Pairs are never among its columns."""
        nuisance = self._nuisance(list(self.covariates))
        if self.paired:
            # With each pair's mean in the model, a covariate's slope comes from within the pairs.
            pair_means = np.empty_like(nuisance)
            pair_means[self.pairs] = nuisance[self.pairs].mean(axis=0)
            nuisance = np.hstack([nuisance, pair_means])
        return np.hstack([nuisance[:, independent_columns(nuisance)], self.effect])

    @cached_property
    def adjusted_effect(self) -> Array:
        """The part of the tested columns that the covariates do not explain."""
        nuisance = self.matrix[:, : -self.tested]
        return self.effect - nuisance @ np.linalg.lstsq(nuisance, self.effect)[0]

    @property
    def variance_inflation(self) -> float:
        """How much less precise the effect is for having to be told from the covariates."""
        return float(self.effect.var(axis=0).sum() / self.adjusted_effect.var(axis=0).sum())

    @property
    def is_plain(self) -> bool:
        """Whether the model's fit is just the group means."""
        return self.kind != "an exposure" and self.matrix.shape[1] == len(self.labels)

    @property
    def t_inflation(self) -> float:
        """What subtracting the covariates adds to Welch's t. The paired t has them in its model."""
        return 1 if self.paired else self.variance_inflation**0.5

    @cached_property
    def pairs(self) -> Array:
        """2 x pairs: the places of each pair's reference and case."""
        order = np.lexsort((group_codes(self.samples["patient"].to_numpy(str)), self.codes))
        return order.reshape(2, -1)

    @cached_property
    def pair_matrix(self) -> Array:
        """The model for differences within pairs, which equals one with a column per pair."""
        return np.hstack([self._within_pairs(self.matrix[:, :-1]), self.effect[self.pairs[1]]])

    def _within_pairs(self, columns: Array) -> Array:
        steps = columns[self.pairs[1]] - columns[self.pairs[0]]
        return steps[:, independent_columns(steps)]

    @property
    def _label(self) -> str:
        return "exposure" if self.kind == "an exposure" else "code"

    @cached_property
    def repeats(self) -> Array:
        """The samples that would make the effect look more precise than it is.

        A patient's samples on different sides cancel, and stay. So do those at different
        exposures, unless the exposure differs mainly between patients.
        """
        repeats = self.samples.duplicated(["patient", self._label])
        if self.kind == "an exposure":
            kept = self.samples[~repeats]
            centred = kept["exposure"] - kept["exposure"].mean()
            if (centred.groupby(kept["patient"]).sum() ** 2).sum() > (centred**2).sum():
                repeats = self.samples.duplicated("patient")
        return repeats.to_numpy()

    def without_repeats(self) -> "Design":
        if not self.repeats.any():
            return self
        left_out = self.left_out | {REPEATS: list(self.samples.index[self.repeats])}
        return replace(self, left_out=left_out).subset(~self.repeats)

    def retained(self, orders: Array) -> float:
        """The shuffled labels' mean correlation with the real ones."""
        effect = self.adjusted_effect
        return float((effect[orders].mean(axis=0) * effect).sum() / (effect**2).sum())

    @cached_property
    def exchange(self) -> Exchange:
        """By patient, unless that barely moves the labels and ignoring patients is safe.

        It is safe without repeats: a patient's samples are alike, so the real groups differ less
        than shuffled ones.
        """
        labels, strata = self.samples[self._label].to_numpy(), list(self.samples["stratum"])
        patients = list(self.samples["patient"])
        swaps = allowed_swaps(labels, patients, strata, always_trade=self.kind == "an exposure")
        if self.paired or self.repeats.any() or self.samples["patient"].is_unique:
            return swaps
        retained = self.retained(swaps.draw(200, np.random.default_rng(0)))
        if retained <= _MOST_RETAINED and swaps.labellings >= FEWEST_LABELLINGS:
            return swaps
        return allowed_swaps(labels, range(len(labels)), strata)

    @property
    def can_shuffle(self) -> bool:
        return self.exchange.labellings >= FEWEST_LABELLINGS

    def subset(self, keep: Array) -> "Design":
        return replace(self, samples=self.samples[keep]).checked()

    def checked(self) -> "Design":
        sizes = np.bincount(self.codes, minlength=len(self.labels))
        if sizes.min() < SMALLEST_GROUP:
            counts = ", ".join(f"'{self.labels[code]}' has {n}" for code, n in enumerate(sizes))
            losses = "".join(f" {len(ids)} left out: {why}." for why, ids in self.left_out.items())
            raise InputError(f"each group needs {SMALLEST_GROUP} samples, but {counts}.{losses}")
        names = list(self.covariates)
        if self._confounded(names):
            alone = [name for name in names if self._confounded([name])]
            raise InputError(
                f"the covariate {listing(alone or names)} is confounded with what is compared: no "
                "model can tell their effects apart. Remove it, or choose samples with `where` so "
                "that it varies within the groups."
            )
        rows, columns = (self.pair_matrix if self.paired else self.matrix).shape
        if rows - columns < 2:
            raise InputError(
                f"the covariates {listing(names)} leave too few of the {len(self.samples)} samples "
                "to estimate a variance. Use fewer covariates, or merge their levels."
            )
        return self

    def _confounded(self, names: list[str]) -> bool:
        nuisance, effect = self._nuisance(names), self.effect
        if self.paired:
            nuisance, effect = self._within_pairs(nuisance), effect[self.pairs[1]]
        columns = np.hstack([nuisance, effect])
        return len(independent_columns(columns)) < columns.shape[1]


def _sides(settings: Settings, sheet: Sheet) -> tuple[pd.Series, list[str]]:
    """Each sample's group code (NaN outside the comparison), and the groups' labels."""
    if "levels" in settings:
        sides = {f"levels[{at}]": [level] for at, level in enumerate(settings["levels"])}
    else:
        sides = {"reference": settings["reference"], "case": settings["case"]}
    problems, labels = Problems(), []
    codes = pd.Series(np.nan, index=sheet.table.index)
    sheet.column(settings["group"])
    for code, (key, levels) in enumerate(sides.items()):
        with problems.at(key):
            found = sheet.has_level(settings["group"], levels)
            if (twice := found.notna() & codes.notna()).any():
                raise InputError(f"{listing(found[twice].unique())} is on two sides. Keep one.")
            codes[found.notna()] = code
            labels.append(" + ".join(sorted(found.dropna().unique())))
    problems.raise_any()
    return codes, labels


def _complete_pairs(samples: pd.DataFrame, labels: list[str]) -> pd.Series:
    repeats = samples[samples.duplicated(["patient", "code"], keep=False)]
    for (patient, code), same in repeats.groupby(["patient", "code"]):
        raise InputError(
            f"`paired` needs one sample per patient and side, but {listing(same.index)} are all "
            f"'{labels[int(code)]}' samples of '{patient}'. Keep one, with `where`."
        )
    return samples.duplicated("patient", keep=False)


def _merged_spellings(sheet: Sheet, name: Any) -> list[str]:
    column, levels = sheet.column(name), sheet.levels(name)
    return [
        f"In column '{column.name}', {listing(spellings)} were read as one level."
        for spellings in column.groupby(levels).unique()
        if len(spellings) > 1
    ]


def sheet_patients(sheet: Sheet, column: Level | None) -> pd.Series:
    """A sample with no patient is an individual of its own."""
    alone = "sample " + sheet.table.index.to_series()
    return alone if column is None else sheet.levels(column).fillna(alone)


def build_design(settings: Settings, sheet: Sheet, keep_repeats: bool = False) -> Design:
    """`keep_repeats` is for analyses that allow for a patient's repeated samples themselves."""
    problems, index, patient = Problems(), sheet.table.index, settings.get("patient")
    samples = pd.DataFrame(
        {"column": range(len(index)), "patient": sheet_patients(sheet, None)}, index
    )
    samples["stratum"] = ""
    labels: list[str] = []
    notes, covariates = [], {}
    reasons: dict[str, pd.Series] = {}

    with problems.at("exposure" if "exposure" in settings else "group"):
        if "exposure" in settings:
            samples["exposure"] = numbers(sheet, settings["exposure"])
            reasons[f"no value for {settings['exposure']}"] = samples["exposure"].isna()
        else:
            samples["code"], labels = _sides(settings, sheet)
            notes += _merged_spellings(sheet, settings["group"])
            reasons[f"no value for {settings['group']}"] = sheet.column(settings["group"]).isna()
            others = sheet.levels(settings["group"])[samples["code"].isna()].dropna().unique()
            reasons[f"not compared: {listing(sorted(others))}"] = samples["code"].isna()
    for name, levels in settings["where"].items():
        with problems.at("where"):
            reasons[f"filtered on {name}"] = sheet.has_level(name, levels).isna()
    for name in settings["covariates"]:
        with problems.at("covariates"):
            reasons[f"no value for {name}"] = sheet.column(name).isna()
            if patient is not None and sheet.column(name).name == sheet.column(patient).name:
                raise InputError(f"'{name}' is the patient column. Use `paired: true` instead.")
    if "strata" in settings:
        with problems.at("strata"):
            samples["stratum"] = sheet.levels(settings["strata"])
            reasons[f"no value for {settings['strata']}"] = samples["stratum"].isna()
    if patient is not None:
        samples["patient"] = sheet_patients(sheet, patient)
    elif settings["paired"]:
        problems.messages.append(
            "paired: name the column of individuals as the cohort's `patient`."
        )
    problems.raise_any()

    left_out = {}

    def leave_out(why: str, dropped: pd.Series) -> pd.DataFrame:
        if ids := list(samples.index[dropped[samples.index]]):
            left_out[why] = ids
        return samples.drop(index=ids)

    for why, dropped in reasons.items():
        samples = leave_out(why, dropped)
    if settings["paired"]:
        samples = leave_out("no partner", ~_complete_pairs(samples, labels))
    if "exposure" in settings:
        samples["code"], labels = _halves(samples["exposure"], settings["exposure"])

    for name in settings["covariates"]:
        with problems.at("covariates"):
            kind = settings["covariate_types"].get(str(name))
            covariates[str(name)], note = covariate_columns(sheet, name, samples.index, kind)
            notes.append(note)
    problems.raise_any()
    samples = samples.astype({"code": np.intp})
    design = Design(samples, labels, covariates, settings["paired"], left_out, notes).checked()
    return design if keep_repeats else design.without_repeats()


def _halves(exposure: pd.Series, name: str) -> tuple[pd.Series, list[str]]:
    """Cut as near the median as ties allow."""
    share_below = exposure.value_counts(normalize=True).sort_index().cumsum()
    cut = (share_below - 0.5).abs().idxmin() if len(exposure) else np.nan
    return exposure > cut, [f"{name} ≤ {cut:g}", f"{name} > {cut:g}"]
