"""Named sets in the GMT format: a name, a description and then the members, on each line."""

from pathlib import Path

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.annotation.genes import dated
from methvar.io.reader import numbered_blocks

MAX_MEMBERS = 10_000_000
_HEADINGS = {"description", "desc", "genes", "url", "id"}
_LINE = "A GMT line has a set's name, a description and then all its members, separated by tabs."


def _separator(lines: list[str]) -> str:
    """Lines differ in length, so it is the mark that splits most of them, and most often."""

    def use(mark: str) -> tuple[bool, bool, int]:
        common = 2 * sum(line.count(mark) >= 2 for line in lines) >= len(lines)
        return common, common and mark == "\t", sum(line.count(mark) for line in lines)

    best = max("\t;,|", key=use)
    # R's write.table separates by spaces, and quotes the names that may hold them.
    return " " if not use(best)[0] and all('" "' in line for line in lines) else best


def read_gmt(path: Path) -> pd.DataFrame:
    """`set`, `description` and `member`: a row for each member of each set."""
    sets: dict[str, tuple[str, list[str]]] = {}
    separator, total, repeats, row_names = "", 0, 0, False
    if ".gmx" in map(str.lower, path.suffixes):
        raise InputError(f"{path} is a GMX file, with a set in each column. Transpose it. {_LINE}")
    for first, block in numbered_blocks(path, largest=True):
        lines = dict(enumerate(block.split("\n"), first))
        lines = {at: x for at, x in lines.items() if x.strip('\t,;|" ') and x[0] != "#"}
        separator = separator or _separator(list(lines.values())[: text.HEAD_LINES])
        for line, content in lines.items():
            # Only a line with quotes needs a parser, which would refuse a very long one.
            quoted = content.startswith('"') or f'{separator}"' in content
            if quoted and content.count('"') % 2:
                raise InputError(
                    f"{path}, line {line}: a quote is not closed. Keep each set on one line."
                )
            row = text.split_rows([content], separator, path)[0] if quoted else None
            row = row or [cell.strip() for cell in content.split(separator)]
            if not sets and text.is_placeholder_header(row):
                # Without a corner cell, only the first row shows that the rows are numbered.
                following = next((x for at, x in lines.items() if at > line), "")
                row_names = not row[0] or following.lstrip('"').startswith(
                    (f'1"{separator}', f"1{separator}")
                )
                continue
            name, *rest = row[row_names:] or [""]
            members = [cell for cell in rest[1:] if cell not in ("", "NA")]
            if not members or (not sets and members[0].lower() in _HEADINGS):
                continue
            if (total := total + len(members)) > MAX_MEMBERS:
                raise InputError(f"{path} lists over {MAX_MEMBERS:,} members. Keep fewer sets.")
            if not (name := text.tidy(name)):
                raise InputError(
                    f"{path}, line {line}: the set has no name. Give it one, or transpose a file "
                    "that has a set in each column."
                )
            if name in sets and set(sets[name][1]) != set(members):
                repeats += 1
                name = f"{name} ({rest[0] if rest[0] != sets[name][0] else f'line {line}'})"
            sets[name] = rest[0], members
    if not sets:
        raise InputError(f"{path} holds no sets. {_LINE}")
    if repeats > max(3, 0.75 * len(sets)):
        raise InputError(
            f"{path} repeats a set's name on {repeats:,} lines, as a table with a row for each "
            f"member does. {_LINE}"
        )
    table = pd.DataFrame(
        [(k, *v) for k, v in sets.items()], columns=["set", "description", "member"]
    )
    return table.explode("member", ignore_index=True).astype("str")


def read_gene_sets(path: Path) -> pd.DataFrame:
    table = read_gmt(path)
    dated(table["member"], path)  # the few that pass match no gene of an annotation
    if (joined := table["member"].str.contains("[,;|/ ]")).mean() > 0.5:
        cell = listing(table["member"][joined][:1])
        raise InputError(f"{path} has more than a gene in a cell: {cell}. {_LINE}")
    about = table.drop_duplicates("set")["description"].dropna()
    if len(about) > 1 and about.isin(table["member"]).mean() > 0.5:
        raise InputError(
            f"{path} has genes, such as {listing(about[about.isin(table['member'])][:2])}, where a "
            "GMT line has its description. Insert a second column, which may be empty."
        )
    return table
