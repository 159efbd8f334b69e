"""An enrichment in plain sentences."""

import pandas as pd

from methvar.io.results import Results
from methvar.report.words import count, number, p_value, percent, plural, series

ALPHA = 0.05
SCOPES = {"all": "all probes", "promoter": "promoters", "body": "gene bodies"}
_NAMED, _ROWS = 5, 12


def class_words(name: str) -> str:
    return name.replace("_", ", ")


def _of_lead(results: Results, file: str) -> pd.DataFrame:
    table = results.table(file)
    return table[table["method"] == results.facts["lead"]]


def _some(parts: list[str]) -> str:
    rest = [f"{len(parts) - _NAMED} more"] if len(parts) > _NAMED else []
    return series([*parts[:_NAMED], *rest])


def _overlaps(rows: pd.DataFrame, subject: str) -> str:
    if (over := rows[(rows["q"] < ALPHA) & (rows["fold"] > 1)].sort_values("p")).empty:
        return f"{subject} are enriched in no set of probes."
    beyond = (over["q_matched"] < ALPHA) & (over["inside"] > over["expected_matched"])

    def named(part: pd.DataFrame) -> str:
        return _some(
            [
                f"{row.set} ({count(row.inside)} hits; {number(row.expected, 1)} expected, "
                f"{number(row.expected_matched, 1)} matched)"
                for row in part.itertuples()
            ]
        )

    verdicts = {
        "Also against probes matched for methylation": over[beyond],
        "Not clearly more than matched probes": over[~beyond],
    }
    parts = [f"{verdict}: {named(part)}." for verdict, part in verdicts.items() if len(part)]
    return f"{subject} are enriched in {plural(len(over), 'set')} of probes. {' '.join(parts)}"


def _probe_sets(results: Results) -> list[str]:
    table, sentences = _of_lead(results, "probe_sets.tsv"), []
    biological = table[table["collection"] != "artefact"]
    classes = biological[biological["class"].str.contains("_")]
    for name, rows in (classes if len(classes) else biological).groupby("class", sort=False):
        kind = "" if name == "all" else f" {class_words(str(name))}"
        if (rows["q"] < ALPHA).any():
            sentences.append(_overlaps(rows, f"The {count(rows['hits'].iloc[0])}{kind} hits"))
    if len(biological) and not sentences:
        sentences.append("No class of hits is enriched in a set of probes.")
    if len(flagged := table[(table["collection"] == "artefact") & (table["class"] == "all")]):
        parts = series(
            f"{count(row.inside)} {row.set} ({number(row.expected, 1)} expected)"
            for row in flagged.itertuples()
        )
        excess = ((flagged["q"] < ALPHA) & (flagged["fold"] > 1)).any()
        verdict = "more than chance gives: filter them and run again" if excess else "no excess"
        sentences.append(f"Problem probes among the hits: {parts}. That is {verdict}.")
    return sentences


def _gene_sets(results: Results) -> str:
    table = _of_lead(results, "gene_sets.tsv.gz")
    found = table[table["q"] < ALPHA].drop_duplicates(["collection", "set"])
    plain = table[table["q_published"] < ALPHA].drop_duplicates(["collection", "set"])
    published = (
        f"The plain Fisher test, which favours genes with many probes, gives {len(plain):,}."
    )
    if found.empty:
        return f"No gene set is enriched once the probes per gene are allowed for. {published}"
    parts = [
        f"{row['set']} ({count(row['inside'])} genes against {number(row['expected'], 1)}, in "
        f"{SCOPES[row['scope']]}; q = {p_value(row['q'])})"
        for _, row in found.iterrows()
    ]
    return f"Enriched gene sets: {_some(parts)}. {published}"


def _shifts(results: Results) -> list[str]:
    table = results.table("shifts.tsv").dropna(subset="p_adjusted")
    if table.empty:
        return []
    found = table[table["p_adjusted"] <= ALPHA].sort_values("shift", key=abs, ascending=False)
    parts = [
        f"{row.set} ({row.statistic} {'up' if row.shift > 0 else 'down'} by "
        f"{number(abs(row.shift))} SD)"
        for row in found.itertuples()
    ]
    if not parts:
        return ["In no set do the probes' statistics shift further than chance gives."]
    return [f"Counting every probe, statistics shift further than chance gives in {_some(parts)}."]


def findings(results: Results) -> list[str]:
    facts, lead = results.facts, _of_lead(results, "hit_lists.tsv").iloc[0]
    if not lead["hits"]:
        advice = " `hits: selected` would use each published rule's." * (
            facts["hits"] != "selected"
        )
        return [f"No method has a {facts['hits']} probe to interpret.{advice}", *_shifts(results)]
    sentences = _probe_sets(results)
    sentences += [_gene_sets(results)] if facts["settings"]["gene_sets"] else []
    sentences += [
        f"In {count(row.samples)} samples, {row.column} explains {percent(row.share)} of the hits, "
        f"against {percent(row.share_of_all_probes)} of all probes and "
        f"{percent(row.chance_median)} when it is shuffled (p = {p_value(row.p)})."
        for row in _of_lead(results, "explained.tsv").itertuples()
    ]
    nothing = ["There is nothing to compare the hits with: annotate the cohort, or give `sites`."]
    return sentences + _shifts(results) or nothing


def lead_hits(results: Results) -> int:
    return _of_lead(results, "hit_lists.tsv")["hits"].iloc[0]


def top_rows(results: Results, file: str) -> list[dict[str, object]]:
    """Each method's best sets, each set once."""
    table = results.table(file).sort_values("p", kind="stable")
    best = table.drop_duplicates(["method", "collection", "set"]).groupby("method").head(_ROWS)
    order = {method: at for at, method in enumerate(results.facts["methods"])}
    return best.sort_values("method", key=lambda x: x.map(order), kind="stable").to_dict("records")
