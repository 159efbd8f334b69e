"""How the genes of a resource were matched to the annotation's."""

from typing import Any

from methvar.report.words import plural


def lacking_table(facts: dict[str, Any]) -> list[str]:
    if facts["used_hgnc"] or not facts["settings"].get("hgnc"):
        return []
    return [
        "HGNC's table could not be downloaded, so genes under an old symbol were not matched. To "
        "try again, delete downloads/hgnc.tsv among the results."
    ]


def about_symbols(facts: dict[str, Any], renamed: int) -> str:
    if facts["used_hgnc"]:
        return f"HGNC's table matched {plural(int(renamed), 'gene')} under another symbol."
    advice = " `symbols: hgnc` also matches those that were renamed." * (not facts["simulated"])
    return " ".join(lacking_table(facts)) or f"Genes were matched by name.{advice}"
