"""What the analyses ask of a cohort's annotation, which is known before its store is planned."""

import re
from pathlib import Path
from typing import Any

Settings = dict[str, Any]


def has_promoters(name: str, study: Settings) -> bool:
    regional = (c for c in study["comparisons"].values() if c.get("regions", {}).get("promoters"))
    return any(entry["cohort"] == name for entry in [*study["promoters"].values(), *regional])


def enrichments_of(name: str, study: Settings) -> list[Settings]:
    own = [key for key, entry in study["comparisons"].items() if entry["cohort"] == name]
    return [entry for entry in study["enrichment"].values() if entry["comparison"] in own]


def _has_intervals(enrichment: Settings) -> bool:
    paths = [Path(source).expanduser() for source in enrichment["sites"].values()]
    files = [file for path in paths for file in (path.iterdir() if path.is_dir() else [path])]
    return any(re.search(r"(?i)\.bed|peak", file.name) for file in files)


def analysis_needs(name: str, study: Settings) -> set[str]:
    """Of an array cohort, for its own analyses and for the cohorts that are mapped to it."""
    cohorts = study["cohorts"]
    mapped = [other for other in cohorts if cohorts[other].get("map_to") == name]
    borrowers = [other for other in mapped if "tss" not in cohorts[other].get("annotation", {})]
    regions = [c.get("regions", {}) for c in study["comparisons"].values() if c["cohort"] == name]
    promoters = any(has_promoters(cohort, study) for cohort in [name, *borrowers])
    enrichments = enrichments_of(name, study)
    wanted = {
        "tss": promoters,
        "positions": promoters or mapped or any(regions) or any(map(_has_intervals, enrichments)),
        "genes": any(e["gene_sets"] or "network" in e for e in enrichments),
    }
    return {need for need, is_wanted in wanted.items() if is_wanted}
