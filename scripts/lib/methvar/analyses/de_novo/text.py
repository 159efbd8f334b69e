"""A search for regions in plain sentences."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Any

import pandas as pd

from methvar.analyses.de_novo.found import regions_of, shown, significant
from methvar.io.results import Results
from methvar.render.findings import Findings
from methvar.render.words import count, p_value, plural, series, some

_TOP_REGIONS, _GENES_NAMED = 15, 5


def top_regions(results: Results, test: str) -> list[Any]:
    return list(shown(regions_of(results, test)).head(_TOP_REGIONS).itertuples())


def place(region: Any) -> str:
    return f"{region.chrom}:{region.start:,}–{region.end:,}"


def genes(region: Any) -> str:
    return region.gene.replace(";", ", ") if isinstance(region.gene, str) else ""


def carriers(region: Any) -> str:
    named = region.carriers.replace(";", "; ") if isinstance(region.carriers, str) else ""
    return count(region.n_carriers) + (named and f": {shorten(named, 40, placeholder=' …')}")


def _verdict(results: Results, row: Any) -> str:
    subject = f"No region differs in {row.test}"
    if row.test == "mean" and (least := results.facts["least_shift"]):
        subject += f" by {least} or more"
    if not row.significant:
        return f"{subject} (global p = {p_value(row.global_p)})."
    regions = significant(regions_of(results, row.test))
    kinds = [f"{count(n)} {kind}" for kind, n in regions["direction"].value_counts().items()]
    if len(kinds) == 1:
        kinds = [("it is " if len(regions) == 1 else "all are ") + regions["direction"].iloc[0]]
    text = (
        f"{plural(row.significant, 'region')} {'differs' if row.significant == 1 else 'differ'} "
        f"in {row.test}: {series(kinds)}. Permuted labels give a median of "
        f"{count(row.chance_median)} that score as high (95th percentile {count(row.chance_95)})."
    )
    if row.test == "variability" and 2 <= round(row.chance_own) <= row.chance_median:
        text += (
            f" About {count(round(row.chance_own))} of those are these same regions, whose extreme "
            "samples score high under other labels too."
        )
    named = regions["gene"].dropna().str.split(";").str[0].drop_duplicates().head(_GENES_NAMED)
    return text + (
        f" The best with a gene lie at {some(named, _GENES_NAMED)}." if len(named) else ""
    )


def _cautions(results: Results) -> Iterator[str]:
    withheld = results.facts["withheld"]
    for reason in dict.fromkeys(withheld.values()):
        tests = " or ".join(test for test in withheld if withheld[test] == reason)
        yield f"No region is called significant for its {tests}: {reason}."


def _details(results: Results, summary: pd.DataFrame) -> Iterator[str]:
    facts = results.facts
    yield (
        f"The search covered {plural(summary['clusters'].max(), 'cluster')} of neighbouring "
        f"probes, which hold {count(facts['tested'])} of the cohort's {count(facts['probes'])}."
    )
    if facts["least_shift"] and "mean" not in facts["withheld"]:
        yield (
            f"Only shifts of the mean by {facts['least_shift']} or more were searched for. A group "
            "is small or varies more than the rest, and its skewness could pass for a smaller one."
        )
    for row in summary[summary["significant"] > 0].itertuples():
        yield (
            f"Of the regions of different {row.test}, {count(row.significant_family)} also "
            f"{'has' if row.significant_family == 1 else 'have'} a family-wise p of at most "
            f"{facts['settings']['fdr']}."
        )


def findings(results: Results) -> Findings:
    title, heading = (
        f"regions found de novo, {results.contrast}",
        f"Regions found in {results.name}",
    )
    if lack := results.facts["lack"]:
        return Findings(title=title, heading=heading, headline=[f"No region can be found: {lack}"])
    summary = results.table("de_novo_summary.tsv")
    headline = [_verdict(results, row) for row in summary.itertuples() if row.permutations]
    if not headline:
        headline = ["Without permutations the regions are only ranked, and none is significant."]
    return Findings(
        title=title,
        heading=heading,
        headline=headline,
        details=list(_details(results, summary)),
        cautions=list(_cautions(results)),
    )
