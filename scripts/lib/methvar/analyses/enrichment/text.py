"""An enrichment in plain sentences."""

from typing import Any

import pandas as pd

from methvar.analyses.enrichment.settings import DE_NOVO
from methvar.io.results import Results
from methvar.render.findings import Findings
from methvar.render.words import count, number, p_value, percent, plural, series, some

ALPHA = 0.05
SCOPES = {"all": "all probes", "promoter": "promoters", "body": "gene bodies"}
_NAMED, _HEADLINED, _ROWS = 5, 3, 12
_WITHHELD = {
    "mean": "Shifts of the mean are not tested: one group varies much more, and with so few "
    "samples its skewness would pass for a shift.",
    "variability": "Shifts of variability are not tested: the groups differ in sequencing depth.",
}


def labelled(results: Results, file: str) -> pd.DataFrame:
    """The table, with a `label` that tells each set from those of other collections."""
    table = results.table(file)
    if "set" not in table:
        return table
    shared = table.groupby("set")["collection"].transform("nunique") > 1
    unclear = shared | ~table["set"].str.contains(r"[^\W\d]")
    return table.assign(label=table["set"].mask(unclear, table["collection"] + ": " + table["set"]))


def of_lead(results: Results, file: str, method: str | None = None) -> pd.DataFrame:
    table = labelled(results, file)
    return table[table["method"] == (method or results.facts["lead"])]


def whose(results: Results, probes: str) -> str:
    """The lead's hits in words, around a phrase such as "12 significant probes"."""
    if test := DE_NOVO.get(lead := results.facts["lead"]):
        return f"the {probes.replace('significant ', '')} in regions of different {test}"
    return f"{results.title(lead)}'s {probes}"


def class_words(name: str) -> str:
    return name.replace("_", ", ")


def _kind(name: str) -> str:
    return "" if name == "all" else f"{class_words(name)} "


def _expected(amount: float) -> str:
    return "under 0.1" if 0 < amount < 0.05 else number(amount, 1)


def _enriched(table: pd.DataFrame) -> pd.DataFrame:
    return table[(table["q"] < ALPHA) & (table["fold"] > 1)]


def _beyond_matched(over: pd.DataFrame) -> pd.Series:
    return (over["q_matched"] < ALPHA) & (over["inside"] > over["expected_matched"])


def _overlaps(over: pd.DataFrame, further: bool) -> str:
    """A sentence on the enriched sets of one list of hits; `further` if some were named before."""
    name, hits = over[["class", "hits"]].iloc[0]
    subject = f"The {plural(hits, f'{_kind(name)}hit')} {'is' if hits == 1 else 'are'}"
    beyond = _beyond_matched(over)

    def named(part: pd.DataFrame) -> str:
        return some(
            [
                f"{row.label} ({plural(row.inside, 'hit')}; {_expected(row.expected)} expected, "
                f"{_expected(row.expected_matched)} matched)"
                for row in part.itertuples()
            ],
            _NAMED,
        )

    verdicts = {
        "Also against probes matched for methylation": over[beyond],
        "Not clearly more than matched probes": over[~beyond],
    }
    parts = [f"{verdict}: {named(part)}." for verdict, part in verdicts.items() if len(part)]
    sets = plural(len(over), "further set" if further else "set")
    return f"{subject} enriched in {sets} of probes. {' '.join(parts)}"


def _probe_sets(results: Results) -> list[str]:
    table = of_lead(results, "probe_sets.tsv")
    biological = table[table["collection"] != "artefact"]
    over = _enriched(biological)
    # A wider list has more power, so it is reported for the sets that no narrower one finds.
    depth = over["class"].str.count("_") + (over["class"] != "all")
    over = over.assign(
        new=depth == depth.groupby([over["collection"], over["set"]]).transform("max")
    )
    lists = over.loc[depth.sort_values(ascending=False, kind="stable").index].groupby(
        "class", sort=False
    )
    sentences = [
        _overlaps(rows[rows["new"]].sort_values("p"), not rows["new"].all())
        for _, rows in lists
        if rows["new"].any()
    ]
    if len(biological) and not sentences:
        sentences.append("No class of hits is enriched in a set of probes.")
    if len(flagged := table[(table["collection"] == "artefact") & (table["class"] == "all")]):
        parts = series(
            f"{count(row.inside)} {row.set} ({number(row.expected, 1)} expected)"
            for row in flagged.itertuples()
        )
        excess = len(_enriched(flagged))
        verdict = "more than chance gives: filter them and run again" if excess else "no excess"
        sentences.append(f"Problem probes among the hits: {parts}. That is {verdict}.")
    return sentences


def _gene_sets(results: Results, method: str | None = None) -> str:
    if not results.table("resources.tsv").query("kind == 'gene sets'")["sets_tested"].any():
        settings = results.facts["settings"]
        return (
            f"No gene set was tested: none has {settings['min_genes']} to {settings['max_genes']} "
            "genes with a tested probe. Change `min_genes` or `max_genes`."
        )
    table = of_lead(results, "gene_sets.tsv.gz", method)
    found = table[table["q"] < ALPHA].drop_duplicates(["collection", "set"])
    plain = table[table["q_published"] < ALPHA].drop_duplicates(["collection", "set"])
    published = (
        f"The plain Fisher test, which favours genes with many probes, gives {len(plain):,}."
    )
    if found.empty:
        return (
            "No gene set is enriched once probes per gene and clusters of genes are allowed for. "
            + published
        )
    parts = [
        f"{row['label']} ({plural(row['inside'], 'gene')} with {_kind(row['class'])}hits against "
        f"{_expected(row['expected'])}, in {SCOPES[row['scope']]}; q = {p_value(row['q'])})"
        for _, row in found.iterrows()
    ]
    return f"Enriched gene sets: {some(parts, _NAMED)}. {published}"


def _shifts(results: Results) -> list[str]:
    table = labelled(results, "shifts.tsv")
    if table.empty or not results.facts["shuffles"]:
        return []
    tested = table.groupby("statistic")["p_adjusted"].count()
    withheld = [_WITHHELD[str(name)] for name, sets in tested.items() if not sets]
    if not tested.any():
        return withheld
    found = table[table["p_adjusted"] <= ALPHA].sort_values("shift", key=abs, ascending=False)
    parts = [
        f"{row.label} ({row.statistic} {'up' if row.shift > 0 else 'down'} by "
        f"{number(abs(row.shift))} SD)"
        for row in found.itertuples()
    ]
    if not parts:
        return ["In no set do the probes' statistics shift further than chance gives.", *withheld]
    sets = some(parts, _NAMED)
    return [
        f"Counting every probe, statistics shift further than chance gives in {sets}.",
        *withheld,
    ]


def _leading(table: pd.DataFrame) -> str:
    labels = table.sort_values("p", kind="stable")["label"].unique()
    return some((f"“{label}”" for label in labels), _HEADLINED)


def _by_direction(rows: pd.DataFrame) -> str:
    """Gains and losses lie in opposite places, so a set means little without its direction."""
    ways = rows["class"].str.extract("(hyp(?:er|o)methylated)")[0]
    parts = rows.groupby(ways) if ways.notna().any() else [("the", rows)]
    return "; ".join(f"{way} hits are enriched in {_leading(part)}" for way, part in parts)


def _verdicts(results: Results, method: str | None = None) -> list[str]:
    table, main = of_lead(results, "probe_sets.tsv", method), []
    over = _enriched(table[table["collection"] != "artefact"])
    if len(beyond := over[_beyond_matched(over)]):
        main.append(f"Also against probes of like methylation, {_by_direction(beyond)}.")
    elif len(over):
        main.append(f"Though not clearly beyond probes of like methylation, {_by_direction(over)}.")
    elif len(table):
        main.append("No class of hits is enriched in a set of probes.")
    if len(_enriched(table[(table["collection"] == "artefact") & (table["class"] == "all")])):
        main.append("Problem probes are enriched among the hits: filter them and run again.")
    if results.facts["settings"]["gene_sets"]:
        found = of_lead(results, "gene_sets.tsv.gz", method).query(f"q < {ALPHA}")
        main.append(
            f"Enriched gene sets: {_leading(found)}." if len(found) else _gene_sets(results, method)
        )
    return main


def headline(results: Results) -> list[str]:
    return (_verdicts(results) if lead_hits(results) else []) or sentences(results)[:1]


def _of_regions(results: Results) -> list[str]:
    lists = results.table("hit_lists.tsv").query("`class` == 'all' and hits > 0")
    return [
        f"As hits, the {plural(row.hits, 'probe')} in regions of different {DE_NOVO[row.method]} "
        f"were set against the {count(row.tested)} that were searched. {' '.join(verdicts)}"
        for row in lists[lists["method"].isin({*DE_NOVO} - {results.facts["lead"]})].itertuples()
        if (verdicts := _verdicts(results, row.method))
    ]


def sentences(results: Results) -> list[str]:
    facts = results.facts
    if not lead_hits(results):
        advice = " `hits: selected` would use each published rule's." * (
            facts["hits"] != "selected" and facts["lead"] not in DE_NOVO
        )
        return [f"No method has a {facts['hits']} probe to interpret.{advice}", *_shifts(results)]
    sentences = _probe_sets(results)
    sentences += [_gene_sets(results)] if facts["settings"]["gene_sets"] else []
    sentences += [
        f"In {count(row.samples)} samples, {row.column} explains {percent(row.share)} of the hits, "
        f"against {percent(row.share_of_all_probes)} of all probes and "
        f"{percent(row.chance_median)} when it is permuted (p = {p_value(row.p)})."
        for row in of_lead(results, "explained.tsv").itertuples()
    ]
    nothing = ["There is nothing to compare the hits with: annotate the cohort, or give `sites`."]
    return sentences + _of_regions(results) + _shifts(results) or nothing


def about_symbols(facts: dict[str, Any], renamed: int) -> str:
    """How the genes of a resource were matched to the annotation's."""
    if facts["used_hgnc"]:
        return f"HGNC's table matched {plural(int(renamed), 'gene')} under another symbol."
    advice = " `symbols: hgnc` also matches those that were renamed." * (not facts["simulated"])
    return f"Genes were matched by name.{advice}"


def lead_hits(results: Results) -> int:
    return of_lead(results, "hit_lists.tsv")["hits"].iloc[0]


def top_rows(results: Results, file: str) -> list[dict[str, object]]:
    """Each method's best sets, each set once."""
    table = labelled(results, file).sort_values("p", kind="stable")
    best = table.drop_duplicates(["method", "collection", "set"]).groupby("method").head(_ROWS)
    order = {method: at for at, method in enumerate(results.facts["methods"])}
    return best.sort_values("method", key=lambda x: x.map(order), kind="stable").to_dict("records")


def findings(results: Results) -> Findings:
    facts, about, caveats = results.facts, "", []
    if hits := lead_hits(results):
        which = "best " * ("top" in facts["settings"]) + plural(hits, f"{facts['hits']} probe")
        about = f"The hits are {whose(results, which)}; the tables have every method's."
        if facts["hits"] == "selected":
            caveats.append(
                "These probes pass a published rule, which chance alone can do. An enrichment "
                "describes the list, and may reflect which kinds of probe the rule favours."
            )
    return Findings(
        title=f"where the hits of {facts['settings']['comparison']} lie",
        heading=f"Enrichment {results.name}",
        about=about,
        caveats=caveats,
        headline=headline(results),
        details=sentences(results),
    )
