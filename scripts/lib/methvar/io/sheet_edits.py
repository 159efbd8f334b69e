"""What a config may do to a sample sheet: join, rename, recode, label and exclude."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from methvar.errors import InputError, choices, listing
from methvar.io import text
from methvar.io.sheet import Level, Sheet, without_missing_marks

LABEL = "label"  # the column that `labels` makes


def joined(series: Sheet, local: Sheet) -> Sheet:
    """The samples of `local`, named by accession or title. Its columns replace the series' own."""
    names = [series.table.index.to_series(), *([series.table["title"]] * ("title" in series.table))]
    keys = pd.concat(names).dropna().map(text.folded)
    matches = {
        sample: keys.index[keys == text.folded(sample)].unique() for sample in local.table.index
    }
    if unmatched := [sample for sample, found in matches.items() if len(found) != 1]:
        raise InputError(
            f"{listing(unmatched)} in {local.path} must each be the accession or title of exactly "
            f"one sample of {series.path}, such as '{series.table.index[0]}'. Correct them."
        )
    own = local.table.set_axis([found[0] for found in matches.values()])
    if own.index.has_duplicates:
        repeated = listing(own.index[own.index.duplicated()])
        raise InputError(f"{local.path} names {repeated} twice. Keep one row of each.")
    replaced = series.table.columns.map(text.folded).isin(own.columns.map(text.folded))
    table = series.table.loc[own.index, ~replaced].join(own.drop(columns="sample", errors="ignore"))
    return Sheet(table.rename_axis("sample").sort_index(), f"{series.path} with {local.path}")


def renamed(sheet: Sheet, names: Mapping[str, Level]) -> Sheet:
    table = sheet.table.rename(columns={sheet.heading(old): str(new) for old, new in names.items()})
    columns = pd.Index([table.index.name, *table.columns])
    if columns.has_duplicates:
        raise InputError(
            f"the sheet has a column {listing(columns[columns.duplicated()])}. Choose another."
        )
    return replace(sheet, table=table)


def recoded(sheet: Sheet, columns: Mapping[str, Mapping[str, Level]]) -> Sheet:
    table = sheet.table.copy()
    for column, levels in columns.items():
        name = sheet.heading(column)
        if name not in table:
            raise InputError(f"'{name}' holds the sample ids, which cannot be recoded.")
        named = sheet.naming(column, *([old] for old in levels))
        for old, new in levels.items():
            label = ("yes" if new else "no") if isinstance(new, bool) else text.tidy(str(new))
            table.loc[named.has_level(column, [old]).notna(), name] = label
        table[name] = without_missing_marks(table[name])
    return replace(sheet, table=table)


def labelled(sheet: Sheet, labels: Mapping[str, Mapping[str, Sequence[Level]]]) -> Sheet:
    """With each sample's group in a new column, which is missing for the other levels."""
    [(column, groups)] = labels.items()
    found = pd.Series(None, sheet.table.index, dtype="str")
    named = sheet.naming(column, *groups.values())
    for group, levels in groups.items():
        members = named.chosen(column, levels).dropna()
        if len(twice := members[found[members.index].notna()]):
            raise InputError(f"{listing(twice.unique())} is in two groups. Keep it in one.")
        found[members.index] = group
    own = {name: f"{name} (original)" for name in sheet.table if text.folded(name) == LABEL}
    return replace(sheet, table=sheet.table.rename(columns=own).assign(**{LABEL: found}))


def excluded(sheet: Sheet, samples: Iterable[Level]) -> list[str]:
    """The sheet's own ids for `samples`."""
    ids, found = sheet.table.index, set()
    for sample in map(str, samples):
        same = [sample] if sample in ids else list(ids[ids.str.casefold() == sample.casefold()])
        if len(same) != 1:
            raise InputError(f"{sheet.path} has no sample '{sample}'. {choices(sample, ids)}")
        found |= set(same)
    if len(found) == len(ids):
        raise InputError("it names every sample. Keep at least one.")
    return sorted(found)
