"""How the genes of a resource were matched to the annotation's."""

from typing import Any

from methvar.render.words import plural


def about_symbols(facts: dict[str, Any], renamed: int) -> str:
    if facts["used_hgnc"]:
        return f"HGNC's table matched {plural(int(renamed), 'gene')} under another symbol."
    advice = " `symbols: hgnc` also matches those that were renamed." * (not facts["simulated"])
    return f"Genes were matched by name.{advice}"
