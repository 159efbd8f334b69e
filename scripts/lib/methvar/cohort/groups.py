"""Holds a cohort to the group sizes that it expects, and proposes `labels` that would meet them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import pandas as pd

from methvar.cohort.settings import CohortSettings
from methvar.errors import InputError, placed
from methvar.io.sheet import Sheet
from methvar.io.sheet_edits import LABEL
from methvar.io.text import folded

# Among more levels, some would add up to any size by chance.
_MOST_LEVELS = 8
_MOST_LINES = 6

Sizes = Mapping[str, Sequence[int]]  # by group: its size, or the two ends of a range
Grouping = dict[str, list[str]]  # by group: its levels


def _fits(found: int, size: Sequence[int]) -> bool:
    return min(size) <= found <= max(size)


def _size_text(size: Sequence[int]) -> str:
    return " to ".join(map(str, sorted(set(size))))


def _counts_text(counts: pd.Series) -> str:
    shown = [f"'{level}' ({count})" for level, count in counts.head(_MOST_LEVELS).items()]
    rest = [f"{len(counts) - len(shown):,} more levels"] if len(counts) > len(shown) else []
    return ", ".join(shown + rest) or "no values"


def _size_of(sheet: Sheet, column: str, level: str) -> int:
    try:
        return int(sheet.has_level(column, [level]).count())
    except InputError:
        return 0


def check_sizes(cohort: CohortSettings, sheet: Sheet) -> None:
    """`sheet` still has the samples under `exclude`, so that leaving one out needs no new size."""
    for column, sizes in cohort.expect.items():
        with placed("expect"):
            counts = sheet.levels(column).value_counts()
        found = {level: _size_of(sheet, column, level) for level in sizes}
        if all(_fits(found[level], size) for level, size in sizes.items()):
            continue
        against = [f"{g}: found {found[g]}, expected {_size_text(sizes[g])}" for g in sizes]
        is_labelled = folded(column) == LABEL and cohort.labels
        raise InputError(
            f"expect: the groups in column '{column}' of {sheet.path} have other sizes "
            f"({'; '.join(against)}). Correct the labels, or `expect` if the samples have changed."
            + (
                _proposals(Sheet(sheet.table.drop(columns=LABEL), sheet.path), sizes)
                if is_labelled
                else f" The column has {_counts_text(counts)}."
            )
        )


def unknown_labels(cohort: CohortSettings, sheet: Sheet) -> InputError:
    if not (sizes := cohort.expect.get(LABEL)):
        return InputError(
            f"labels: `unknown` needs the sizes to look for. Add `expect: {{{LABEL}: {{GROUP: "
            "SIZE, ...}}`."
        )
    wanted = ", ".join(f"{group} ({_size_text(size)})" for group, size in sizes.items())
    return InputError(
        f"labels: it is not known how {sheet.path} marks its groups {wanted}. Replace this "
        "cohort's line `labels: unknown`." + _proposals(sheet, sizes)
    )


def _groupings(counts: list[tuple[str, int]], sizes: Sizes) -> Iterator[Grouping]:
    """Every way to meet the sizes, in which levels may be pooled or left out."""
    if not sizes:
        yield {}
        return
    group, *others = sizes
    for chosen in range(1, 2 ** len(counts)):
        own = [pair for at, pair in enumerate(counts) if chosen >> at & 1]
        if _fits(sum(count for _, count in own), sizes[group]):
            left = [pair for pair in counts if pair not in own]
            for rest in _groupings(left, {other: sizes[other] for other in others}):
                yield {group: [level for level, _ in own]} | rest


def _line(column: str, grouping: Grouping) -> str:
    """JSON's quotes are YAML's too, and keep a level such as `01` or `yes` as it is spelt."""

    def quoted(value: str | list[str]) -> str:
        return json.dumps(value, ensure_ascii=False)

    groups = (f"{g}: {quoted(own if len(own) > 1 else own[0])}" for g, own in grouping.items())
    return f"labels: {{{quoted(column)}: {{{', '.join(groups)}}}}}"


def _proposals(sheet: Sheet, sizes: Sizes) -> str:
    columns = {name: sheet.levels(name).value_counts() for name in sheet.intact}
    lines = []
    for name, counts in columns.items():
        pairs = [(str(level), count) for level, count in sorted(counts.items())]
        ways = _groupings(pairs, sizes) if len(pairs) <= _MOST_LEVELS else iter(())
        if not (groupings := list(islice(ways, _MOST_LINES + 1))):
            continue
        lines.append(f"Column '{name}' fits, with {_counts_text(counts)}.")
        if len(groupings) > 1:
            lines[-1] += " The sizes cannot tell which level is which group, so choose by meaning:"
        lines += [f"  {_line(name, grouping)}" for grouping in groupings[:_MOST_LINES]]
        lines += ["  and further ways"] * (len(groupings) > _MOST_LINES)
    if lines:
        lines.append("Counts can fit by chance: check that the levels mean these groups.")
    else:
        lines.append("No column's level counts fit. The columns are:")
        lines += [f"  '{name}': {_counts_text(counts)}" for name, counts in columns.items()]
        lines.append("Fill in this line, with a list to pool levels, or add a `samples` sheet:")
        lines.append(f"  {_line('COLUMN', {group: ['LEVEL'] for group in sizes})}")
    return "".join(f"\n    {line}" for line in lines)
