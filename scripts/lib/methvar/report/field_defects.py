"""An analysis of field defects in plain sentences."""

import pandas as pd

from methvar.io.results import Results
from methvar.report.field_outcome import outcome_findings
from methvar.report.field_regions import region_findings
from methvar.report.words import count, number, p_value, percent, plural, series

_FEW_PROBES, _FEW_CONTROLS, _LOW_P = 10, 10, 0.05


def findings(results: Results) -> list[str]:
    parts = (_selection, _validation, _later, _pairs, _likeness, outcome_findings, region_findings)
    return [sentence for part in parts for sentence in part(results)]


def _selection(results: Results) -> list[str]:
    facts, (reference, case) = results.facts, results.facts["groups"]
    selected = sum(facts["classes"].values())
    wider = sum(n for name, n in facts["classes"].items() if name.startswith("hypervariable"))
    first = f"iEVORA selects {plural(selected, 'probe')}, {count(wider)} more variable in {case}"
    if unadjusted := facts["unadjusted"]:
        first += f" (without adjustment {count(unadjusted['selected'])}, "
        first += f"{count(unadjusted['shared'])} of them the same)"
    if not wider:
        return [f"{first}. Burden rests on such probes, so no sample has one."]
    burdens = results.table("scores.tsv").groupby("role")["burden"]
    sentences = [
        f"{first}. The median burden is {percent(burdens.median()['at_risk'])} in {case} (at most "
        f"{percent(burdens.max()['at_risk'])}) and {percent(burdens.median()['control'])} in "
        f"{reference}; these samples chose the probes, so only the AUC below is evidence."
    ]
    if wider < _FEW_PROBES:
        sentences.append(f"With {plural(wider, 'probe')}, burdens and scores are coarse.")
    if facts["groups"][reference] < _FEW_CONTROLS:
        sentences.append(
            f"With under {_FEW_CONTROLS} controls, only very large deviations are hits."
        )
    return sentences


def _validation(results: Results) -> list[str]:
    sentences = []
    for row in results.table("validation.tsv").itertuples():
        about = results.facts["validate"].get(row.comparison)
        where = f"In {row.comparison}" if about else "In cross-validation"
        if pd.isna(row.auc):
            why = "no probe can be scored there" if about else "the samples are too few to split"
            sentences.append(f"{where}, no AUC can be given: {why}.")
            continue
        verdict = "tells" if row.low > 0.5 else "does not clearly tell"
        sentence = (
            f"{where}, burden {verdict} held-out cases from controls: AUC {number(row.auc)} "
            f"({number(row.low)} to {number(row.high)}), against {number(row.auc_random)} for "
            f"matched random probes (95th percentile {number(row.auc_random_95)})."
        )
        if pd.isna(row.auc_random):
            sentence = (
                sentence.partition(", against")[0] + ". It has no other probes to compare with."
            )
        if row.unscored:
            sentence += " Not scored, for lack of values or of controls with their covariates: "
            sentence += f"{plural(row.unscored, 'sample')}."
        if row.low > 0.5 and row.auc <= row.auc_random_95:
            sentence += " Random probes do as well, so the deviations are not special to these."
        if abs(row.auc - row.auc_unadjusted) > 1e-6:
            sentence += f" Without adjustment it is {number(row.auc_unadjusted)}."
        if about:
            sentence += (
                f" Of {plural(row.probes, 'shared probe')}, {count(row.higher)} are hit more often "
                f"in the cases (random probes: {count(row.higher_random)}) and "
                f"{count(row.lower)} less often."
            )
            if about["left_out"]:
                shared = plural(about["left_out"], "sample")
                sentence += f" Left out, as in the discovery or repeating a patient: {shared}."
        elif row.empty_sets:
            empty = f"{count(row.empty_sets)} of {count(row.sets)}"
            sentence += f" Folds that selected nothing, and count as 0.5: {empty}."
        sentences.append(sentence)
    return sentences


def _main_classes(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["class"].astype("str").str.startswith("hypervariable")]


def _later(results: Results) -> list[str]:
    table, sentences = _main_classes(results.table("later.tsv")), []
    for name in results.facts["later"]:
        rows = table[table["later"] == name]
        few = rows.query("probes == 'selected'").query(f"n < {_FEW_PROBES}")["class"]
        shares = rows[~rows["class"].isin(few)].pivot(
            index="class", columns="probes", values="progress"
        )
        shares = shares.reindex(columns=["selected", "random", "published"]).dropna(
            subset="selected"
        )
        if shares.empty:
            sentences.append(
                f"Progression in {name} cannot be judged: under {_FEW_PROBES} hypervariable probes "
                "of a class are measured there and selected without its individuals."
            )
            continue
        parts = series(
            f"{percent(row.selected)} of the {row.Index.partition('_')[2]} (random probes "
            f"{percent(row.random)}; as published {percent(row.published)})"
            for row in shares.itertuples()
        )
        sentences.append(f"Hypervariable probes that differ the same way in {name}: {parts}.")
    return sentences


def _pairs(results: Results) -> list[str]:
    table, about = (
        _main_classes(results.table("pairs.tsv")).set_index("class"),
        results.facts["pairs"],
    )
    if not about["count"]:
        return []
    if not (table["probes"] == "selected").any():
        return ["The pairs cannot be tested: no hypervariable probe is selected without them."]
    random = table.loc[table["probes"] == "random", "gaining"]
    parts = series(
        f"{percent(row.gaining)} of the {row.Index.partition('_')[2]} values move on and "
        f"{percent(row.reversing)} back (paired p = {p_value(row.paired_p)}; random probes move on "
        f"in {percent(random.get(row.Index))})"
        for row in table[table["probes"] == "selected"].itertuples()
    )
    return [
        f"From {about['earlier']} to {about['later']} in {plural(about['count'], 'patient')}, "
        f"{parts}."
    ]


def _likeness(results: Results) -> list[str]:
    table = results.table("monte_carlo.tsv").query("group == 'at_risk'").set_index("test")
    if table.empty:
        return []
    most, overlap = table.loc["stochasticity"], table.loc["overlap"]
    verdict = "more than" if most["p"] <= _LOW_P else "no more than"
    return [
        f"The most often hit probe is hit in {count(most['observed'])} of {count(most['samples'])} "
        f"at-risk samples, {verdict} if hits fell at random (p = {p_value(most['p'])}). Two such "
        f"samples share {percent(overlap['observed'])} of their hits, against "
        f"{percent(overlap['null_mean'])} by chance (p = {p_value(overlap['p'])})."
    ]
