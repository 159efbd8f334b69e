"""An analysis of promoters in plain sentences."""

import pandas as pd

from methvar.io.results import Results
from methvar.render.findings import Findings, account, confounding, group_sizes, scope
from methvar.render.words import count, number, p_value, percent, plural, series, some

_MOST_GENES = 5
_LEANS = {"hyper": "more methylated", "hypo": "less methylated", "mixed": "mixed"}


def _level_findings(level: object, rows: pd.DataFrame) -> str:
    genes = some(map(str, rows["gene"]), _MOST_GENES)
    lean = ", ".join(f"{n:,} {_LEANS[way]}" for way, n in rows["direction"].value_counts().items())
    return f"{level}: {lean} ({genes})."


def _totals(results: Results) -> str:
    facts, calls = results.facts, results.facts["calls"]
    strict = f"The strict rule calls {plural(calls['call'], 'promoter')} specific to a level"
    published = f"and the published rule {count(calls['call_published'])}."
    if not facts["shuffles"]:
        return f"{strict}, {published} Labellings are too few to permute."
    return f"{strict} (global p = {p_value(facts['global_p']['call'])}), {published}"


def _details(results: Results, called: pd.DataFrame) -> list[str]:
    facts, chance, sentences = results.facts, results.table("chance.tsv"), []
    if len(chance):
        any_strict, any_published = (chance > 0).sum()
        sentences.append(
            f"Of {count(len(chance))} permutations of the labels, {count(any_strict)} gave a "
            f"strict call and {count(any_published)} a published one."
        )
    if bare := [level for level in facts["groups"] if level not in set(called["level"])]:
        smallest = min(facts["groups"], key=facts["groups"].get)
        sentences.append(
            f"No promoter is specific to {series(bare, 'or')}. A call needs every contrast to "
            f"pass, so one small level ({smallest} has {facts['groups'][smallest]} samples) or two "
            "similar ones can block all calls; comparing fewer levels asks less."
        )
    return sentences + _replication(results)


def _replication(results: Results) -> list[str]:
    table, sentences = results.table("replication_probes.tsv"), []
    for name, facts in results.facts["replicates"].items():
        rows = table[table["cohort"] == name]
        if rows.empty:
            sentences.append(
                f"Nothing can be replicated in {name}: it has no passing probe of its levels."
            )
            continue
        probes = rows["probe"].nunique()
        distance = (rows["trimean_there"] - rows["trimean"]).abs().median()
        sentence = (
            f"In {name}, the trimeans of {plural(probes, 'passing probe')} differ from this "
            f"cohort's by a median of {number(distance)}, and {percent(rows['nearest'].mean())} "
            "lie nearest their own level's"
        )
        if len(both := rows.dropna(subset="contrast_there")):
            same = (both["contrast"] * both["contrast_there"] > 0).mean()
            sentence += (
                f"; {percent(same)} differ from the other levels the same way (by chance 50%)"
            )
        sentences.append(f"{sentence}.")
        if absent := [level for level in results.facts["groups"] if level not in facts["groups"]]:
            sentences[-1] += f" It has no {series(absent, 'or')} sample."
        if facts["shared_samples"]:
            sentences[-1] += (
                f" It shares {plural(facts['shared_samples'], 'sample id')} with this cohort: if "
                "those are the same samples, this is no independent replication."
            )
    return sentences


def findings(results: Results) -> Findings:
    facts, called = results.facts, results.table("promoters.tsv").query("call")
    tested = f"{plural(facts['promoters']['tested'], 'promoter')} tested"
    return Findings(
        title=f"promoters specific to one level of {facts['settings']['group']}",
        heading=f"Promoters {results.name}: {results.contrast}",
        about=scope(results, group_sizes(results), tested),
        caveats=confounding(results, "Check the calls within one batch, with where."),
        headline=[_totals(results), *(_level_findings(*x) for x in called.groupby("level"))],
        details=_details(results, called),
        account=account(facts["account"]),
    )
