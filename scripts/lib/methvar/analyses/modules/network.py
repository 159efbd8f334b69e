"""A user's network: an edge list or a SIF file."""

import re
from dataclasses import dataclass
from itertools import combinations, islice, zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from methvar.analyses.enrichment.gene_ids import gene_keys
from methvar.errors import InputError, listing
from methvar.io import reader, text
from methvar.io.annotation.genes import dated
from methvar.io.numbers import as_number
from methvar.io.text import key

MAX_LINES = 2_000_000
_MAX_CHARACTERS = 200_000_000
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 5000, 30
_MOST_RELATIONS = 30
_END = r"(a|b|1|2|x|y|from|to|source|target)"
# Headings of the two ends, as `key` reduces them. Symbols go before other ids in the same file.
_HEADINGS = (
    rf"(gene|official|preferred|hgnc)?(symbol|name)(interactor)?{_END}|{_END}(gene)?(symbol|name)",
    rf"(gene|node|protein|interactor|partner|vertex|id)(id)?{_END}|{_END}(gene|node|protein|id)",
    r"from|to|source|target|bait|prey|tf|regulator",
)
_SCORE_HEADING = r"(combined)?score|weight|confidence|interaction(type)?"
_REMEDY = "Give one edge a line, with the two genes in columns headed gene_a and gene_b."

Rows = dict[int, text.Row]  # by line number


@dataclass(frozen=True)
class Network:
    """`edges` has each undirected pair once, as sorted places in `genes` (keys)."""

    genes: pd.Index
    edges: np.ndarray
    loops: int
    duplicates: int
    lone: int  # lines that name one gene


def read_network(path: Path) -> Network:
    """Scores and directions are ignored: every line is an undirected edge."""
    rows = _rows(path)
    if ".sif" in path.name.lower() or _looks_like_sif(rows):
        pairs = _sif_pairs(rows, path)
    else:
        pairs = _table_pairs(rows, path)
    codes, spellings = pd.factorize(np.array(pairs, dtype=object).ravel())
    names = pd.Series(spellings, dtype="str")
    names = names.mask(names.map(text.is_missing).astype(bool))
    if names.notna().any():
        dated(names, path)  # the few that pass match no gene of an annotation
    plain = names.str.normalize("NFKC").str.removesuffix(".")
    places, genes = pd.factorize(gene_keys(plain), sort=True)
    ends = np.sort(places[codes].reshape(-1, 2), axis=1)
    whole = ends[ends[:, 0] >= 0]
    joining = whole[whole[:, 0] != whole[:, 1]]
    if not len(joining):
        raise InputError(f"{path} has no edge between two genes. {_REMEDY}")
    edges = np.column_stack(np.divmod(np.unique(joining @ [len(genes), 1]), len(genes)))
    dropped = len(whole) - len(joining), len(joining) - len(edges), len(ends) - len(whole)
    return Network(pd.Index(genes), edges, *dropped)


def _rows(path: Path) -> Rows:
    lines, characters = [], 0
    for line in reader.lines(path):
        lines.append(line)
        characters += len(line)
        if len(lines) > MAX_LINES or characters > _MAX_CHARACTERS:
            raise InputError(
                f"{path} is over the limit of {MAX_LINES:,} lines or {_MAX_CHARACTERS // 10**6} "
                "MB of text. Keep the two gene columns of the confident edges (for STRING, a "
                "combined score of 700 or more)."
            )
    separator = text.find_separator(lines)
    if separator == " ":
        lines = [line.strip() for line in lines]
    rows = text.split_rows(lines, separator, path)
    if len(rows) != len(lines):
        _refuse_open_quote(lines, path)
    # STRING and BioGRID put the comment mark before their header.
    return {
        number: row
        for number, row in enumerate(rows, 1)
        if any(row) and (not row[0].startswith(text.COMMENT_MARKS) or _named_ends(row))
    }


def _refuse_open_quote(lines: list[str], path: Path) -> None:
    """An unclosed quote would swallow later edges. A quoted note may span lines."""
    odd = [number for number, line in enumerate(lines, 1) if line.count('"') % 2]
    if len(odd) % 2:
        raise InputError(f"{path}, line {odd[-1]}: a quote is never closed. Remove it.")


def _named_ends(row: text.Row) -> list[int]:
    for pattern in _HEADINGS:
        found = [at for at, cell in enumerate(row) if re.fullmatch(pattern, key(cell))]
        if len(found) >= 2:
            return found[:2]
    return []


def _sample(rows: Rows) -> pd.DataFrame:
    """Rows from all over the file, since a sorted one starts with one gene's edges."""
    step = 1 + len(rows) // _SAMPLE_ROWS
    some = (row[:_SAMPLE_COLUMNS] for row in islice(rows.values(), 0, None, step))
    table = pd.DataFrame(dict(enumerate(zip_longest(*some, fillvalue=""))), dtype="str")
    return table.mask(table == "")


def _looks_like_sif(rows: Rows) -> bool:
    """No header, and a second column of a few words that are not among the genes."""
    table = _sample(rows)
    if table.shape[1] < 3 or _header(rows):
        return False
    table = table[table[2].notna()]
    relations, targets = set(table[1].dropna()), set(table[2])
    return (
        0 < len(relations) <= min(_MOST_RELATIONS, max(1, len(targets) - 1))
        and relations.isdisjoint({*table[0], *targets})
        and all(as_number(relation) is None for relation in relations)
        and (_numbers(table[0]) or not _numbers(table[2]))
    )


def _sif_pairs(rows: Rows, path: Path) -> list[tuple[str, str]]:
    """A line has a gene, a kind of relation and any number of partners; or a gene alone."""
    after = _header(rows)
    pairs = []
    for number, (gene, *rest) in rows.items():
        if number > after:
            if len(rest) == 1 and rest[0]:
                raise InputError(
                    f"{path}, line {number}: SIF needs a gene, a relation and a partner, but the "
                    f"line has {listing([gene, *rest])}. If it is a plain edge list, name it .tsv."
                )
            # Some exports put a score after the partner.
            partners = [cell for cell in rest[1:] if cell and not _is_score(cell, gene)]
            pairs += [(gene, partner) for partner in partners or [""]]
    return pairs


def _is_score(cell: str, gene: str) -> bool:
    return as_number(cell) is not None and not (cell.isdigit() and gene.isdigit())


def _header(rows: Rows) -> int:
    """The line of a header that names the two ends, or 0."""
    head = islice(rows.items(), text.HEAD_LINES)
    found = [number for number, row in head if _named_ends(row)]
    return found[0] if found else 0


def _table_pairs(rows: Rows, path: Path) -> list[tuple[str, str]]:
    if line := _header(rows):
        header = rows[line]
        body = [row for number, row in rows.items() if number > line and row != header]
        shift = reader.lacks_corner(header, body[: text.HEAD_LINES])
        first, second = (at + shift for at in _named_ends(header))
    else:
        first, second = _ends_by_content(_sample(rows), path)
        body = [row for row in rows.values() if not _is_title(row, first, second)]
    return [(_cell(row, first), _cell(row, second)) for row in body]


def _cell(row: text.Row, at: int) -> str:
    return row[at] if at < len(row) else ""


def _is_title(row: text.Row, first: int, second: int) -> bool:
    """Ids hold no space. Other titles and unknown headings pass as genes that match nothing."""
    return " " in _cell(row, first) + _cell(row, second) or (
        len(row) > 2 and re.fullmatch(_SCORE_HEADING, row[-1].lower().replace("_", "")) is not None
    )


def _numbers(column: pd.Series) -> bool:
    return column.dropna().map(as_number).notna().mean() > 0.5


def _could_be_ids(column: pd.Series) -> bool:
    if column.notna().mean() <= 0.5:
        return False
    if not _numbers(column):
        return column.dropna().str.contains(" ").mean() < 0.5  # else they are notes
    values = column.dropna().map(as_number).dropna()
    steps = values.diff().dropna()
    counts_rows = (
        len(values) > 2 and values.iloc[0] <= 1 and steps.nunique() == 1 and steps.min() > 0
    )
    return bool((values % 1 == 0).all() and values.max() > 1 and not counts_rows)


def _ends_by_content(table: pd.DataFrame, path: Path) -> tuple[int, int]:
    """Two columns that share ids, symbols before numbers; failing that, the only two of a kind."""
    columns = [at for at in table if _could_be_ids(table[at])]
    words = [at for at in columns if not _numbers(table[at])]
    columns = words if len(words) >= 2 or words[:1] == columns[:1] else columns
    if len(columns) < 2:
        raise InputError(
            f"{path} does not have two columns of genes: is it a gene list or an adjacency "
            f"matrix? {_REMEDY}"
        )
    ids = {at: set(gene_keys(table[at].dropna())) for at in columns}
    sharing = [(a, b) for a, b in combinations(columns, 2) if ids[a] & ids[b]]
    if len(columns) == 2 or columns != words:
        return columns[0], columns[1]
    if len(sharing) != 1:
        raise InputError(
            f"{path}: any of columns {', '.join(str(at + 1) for at in columns[:8])} could hold "
            f"the genes. {_REMEDY}"
        )
    return sharing[0]
