"""Named sets in the GMT format: a name, a description and then the members, on each line."""

from pathlib import Path

import pandas as pd

from methvar.errors import InputError, listing
from methvar.io import text
from methvar.io.annotation.genes import dated
from methvar.io.annotation.table import any_blocks

MAX_MEMBERS = 10_000_000
_HEADINGS = {"description", "desc", "genes", "url", "id"}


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
    separator, total, row_names = "", 0, False
    for first, block in any_blocks(path):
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
                raise InputError(f"{path}, line {line}: the set has no name. Give it one.")
            if name in sets and set(sets[name][1]) != set(members):
                name = f"{name} ({rest[0] if rest[0] != sets[name][0] else f'line {line}'})"
            sets[name] = rest[0], members
    if not sets:
        raise InputError(
            f"{path} holds no sets. A GMT line has a name, a description and then the members, "
            "separated by tabs."
        )
    table = pd.DataFrame(
        [(k, *v) for k, v in sets.items()], columns=["set", "description", "member"]
    )
    return table.explode("member", ignore_index=True).astype("str")


def read_gene_sets(path: Path) -> pd.DataFrame:
    table = read_gmt(path)
    dated(table["member"], path)  # the few that pass match no gene of an annotation
    about = table.drop_duplicates("set")["description"].dropna()
    if len(about) > 1 and about.isin(table["member"]).mean() > 0.5:
        raise InputError(
            f"{path} has genes, such as {listing(about[about.isin(table['member'])][:2])}, where a "
            "GMT line has its description. Insert a second column, which may be empty."
        )
    return table
