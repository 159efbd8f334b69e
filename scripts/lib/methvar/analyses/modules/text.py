"""A search for modules in plain sentences."""

from typing import Any

import pandas as pd

from methvar.analyses.enrichment.text import about_symbols
from methvar.io.results import Results
from methvar.render.findings import Findings
from methvar.render.words import count, file_name, p_value, percent, plural, series

MOST_SHOWN, _SHOWN_ANYWAY = 8, 2
_LEVEL = 0.05
_SPARSE = 0.25


def shown_modules(results: Results) -> pd.DataFrame:
    """The significant ones; if there is none, the best."""
    modules = results.table("modules.tsv")
    significant = modules[modules["significant"].astype(bool)]
    return significant[:MOST_SHOWN] if len(significant) else modules[:_SHOWN_ANYWAY]


def network_name(results: Results) -> str:
    source = results.facts["settings"]["network"]["source"]
    named = {"string": "the STRING network", "simulated": "the simulated network"}
    return named.get(source.casefold(), file_name(source))


def symbols(results: Results) -> str:
    return about_symbols(results.facts, results.facts["network"]["renamed"])


def why_no_module(results: Results) -> str:
    facts = results.facts
    network, settings = facts["network"], facts["settings"]
    if not facts["seeds"]:
        return (
            f"Too little is left to search: {count(network['matched_genes'])} of the network's "
            f"{count(network['genes'])} genes have a promoter value in this cohort, and at most "
            f"{count(network['searched_genes'])} of them are connected, where "
            f"{facts['fewest_genes']} are needed. Use more of the array, or a denser network."
        )
    return (
        f"None of the {facts['seeds']} seeds grew into a module of {settings['min_genes']} to "
        f"{settings['max_genes']} genes."
    )


def pattern(module: Any) -> str:
    if pd.isna(module.distance):
        return "too few deviating genes"
    if module.q_pattern > _LEVEL:
        return "no clear pattern"
    way = "coordinated" if module.p_coordinated < module.p_exclusive else "mutually exclusive"
    return f"{way} (q = {p_value(module.q_pattern)})"


def sentences(results: Results) -> list[str]:
    modules = results.table("modules.tsv")
    if modules.empty:
        return [why_no_module(results)]
    significant = modules[modules["significant"]]
    if not results.facts["shuffles"]:
        sentences = ["No module can be called significant: labellings are too few to permute."]
    elif significant.empty:
        best = modules.loc[modules["p"].idxmin()]
        sentences = [
            f"No module is stronger than the search finds by chance (best of {len(modules)}: "
            f"{best['gene']}, {best['size']} genes, family-wise p = {p_value(best['p'])})."
        ]
    else:
        named = series(
            f"{m.gene} ({m.size} genes, p = {p_value(m.p)})"
            for m in significant[:MOST_SHOWN].itertuples()
        )
        clear = significant[significant["q_pattern"] <= _LEVEL]
        coordinated = (clear["p_coordinated"] < clear["p_exclusive"]).sum()
        sentences = [
            f"{plural(len(significant), 'significant module')} of {len(modules)}"
            f"{', led by' if len(significant) > MOST_SHOWN else ':'} {named}.",
            "Against other genes of the same cases, changes are more coordinated in "
            f"{coordinated or 'none'} of the significant modules, and more mutually exclusive in "
            f"{len(clear) - coordinated or 'none'}.",
        ]
    largest = results.facts["settings"]["max_genes"]
    if large := (results.table("searches.tsv")["size"] > largest).sum():
        sentences.append(f"{plural(large, 'seed')} grew beyond {largest} genes and went untested.")
    published = modules["selected_published"].sum()
    return [
        *sentences,
        f"The published test would report {published} of {len(modules)}. It is descriptive only, "
        "since it ignores that the genes were chosen for their statistics.",
    ]


def cautions(results: Results) -> list[str]:
    facts, network = results.facts, results.facts["network"]
    sentences = []
    if "unlabelled" in facts["regions"]:
        sentences.append(
            "The annotation has no region labels, so all of a gene's probes were taken as promoter "
            "probes. That suits the 27K array; on a larger one it mixes in gene bodies."
        )
    if facts["seeds"] and network["searched_edges"] < _SPARSE * network["edges"]:
        sentences.append(
            f"Only {count(network['searched_edges'])} of the network's {count(network['edges'])} "
            f"edges ({percent(network['searched_edges'] / network['edges'])}) could be searched, "
            "so most pathways are in fragments, and finding no module says little."
        )
    if facts["seeds"] and network["second_component"] >= facts["fewest_genes"]:
        sentences.append(
            f"The network is disconnected: a part of {count(network['second_component'])} genes "
            "was not searched. To search it, give it as a network of its own."
        )
    return sentences


def fates(results: Results) -> str:
    """What became of the seeds."""
    searches, settings = results.table("searches.tsv"), results.facts["settings"]
    small = (searches["size"] < settings["min_genes"]).sum()
    large = (searches["size"] > settings["max_genes"]).sum()
    return (
        f"Of {plural(len(searches), 'seed')}, {small} ended with under {settings['min_genes']} "
        f"genes and {large} with over {settings['max_genes']}; the other "
        f"{len(searches) - small - large} gave {plural(searches['module'].nunique(), 'module')} "
        "after duplicates were merged."
    )


def findings(results: Results) -> Findings:
    details = sentences(results)
    return Findings(
        title=f"network hotspots of promoter methylation, {results.contrast}",
        heading=f"Modules {results.name}",
        headline=details[:1],
        details=details,
        cautions=cautions(results),
    )
