"""An analysis of field defects in plain sentences."""

from typing import Any

import pandas as pd

from methvar.analyses.field_defects.text_outcome import outcome_account, outcome_findings
from methvar.io.results import Results
from methvar.render.findings import Findings, group_sizes, scope
from methvar.render.words import count, number, p_value, percent, plural, series

_FEW_PROBES, _FEW_CONTROLS = 10, 10


def _hypervariable(results: Results) -> int:
    classes = results.facts["classes"].items()
    return sum(n for name, n in classes if name.startswith("hypervariable"))


def _selected(results: Results) -> str:
    facts, (_, case) = results.facts, results.facts["groups"]
    selected, wider = sum(facts["classes"].values()), _hypervariable(results)
    text = f"iEVORA selects {plural(selected, 'probe')}, {count(wider)} more variable in {case}."
    return text if wider else f"{text} Burden rests on such probes, so no sample has one."


def _selection(results: Results) -> list[str]:
    facts, (reference, _) = results.facts, results.facts["groups"]
    sentences, wider = [], _hypervariable(results)
    if unadjusted := facts["unadjusted"]:
        sentences.append(
            f"Without adjustment it selects {count(unadjusted['selected'])}, "
            f"{count(unadjusted['shared'])} of them the same."
        )
    if not wider:
        return sentences
    if wider < _FEW_PROBES:
        sentences.append(f"With {plural(wider, 'probe')}, burdens and scores are coarse.")
    if facts["groups"][reference] < _FEW_CONTROLS:
        sentences.append(
            f"With under {_FEW_CONTROLS} controls, only very large deviations are hits."
        )
    return sentences


def _place(row: Any, results: Results) -> str:
    own = row.comparison in results.facts["validate"]
    return f"In {row.comparison}" if own else "In cross-validation"


def _auc(row: Any, results: Results) -> str:
    if pd.isna(row.auc):
        own = row.comparison in results.facts["validate"]
        why = "no probe can be scored there" if own else "the samples are too few to split"
        return f"{_place(row, results)}, no AUC can be given: {why}."
    verdict = "tells" if row.low > 0.5 else "does not clearly tell"
    text = (
        f"{_place(row, results)}, burden {verdict} held-out cases from controls: "
        f"AUC {number(row.auc)} ({number(row.low)} to {number(row.high)})"
    )
    if pd.isna(row.auc_random):
        return f"{text}. It has no other probes to compare with."
    text += (
        f", against {number(row.auc_random)} for matched random probes "
        f"(95th percentile {number(row.auc_random_95)})."
    )
    if row.low > 0.5 and row.auc <= row.auc_random_95:
        text += " Random probes do as well, so the deviations are not special to these."
    return text


def _validation(results: Results) -> list[str]:
    sentences, held_out = [], results.table("held_out.tsv")
    for row in results.table("validation.tsv").dropna(subset="auc").itertuples():
        about, sentence = results.facts["validate"].get(row.comparison), ""
        burdens = held_out[held_out["comparison"] == row.comparison].groupby("case")["burden"]
        if burdens.median().count() == 2:
            controls, cases = map(percent, burdens.median())
            sentence += (
                f" The median burden is {cases} in the cases and {controls} in the controls."
            )
        if row.unscored:
            sentence += " Not scored, for lack of values or of controls with their covariates: "
            sentence += f"{plural(row.unscored, 'sample')}."
        if abs(row.auc - row.auc_unadjusted) > 1e-6:
            sentence += f" Without adjustment the AUC is {number(row.auc_unadjusted)}."
        if about:
            sentence += (
                f" Of {plural(row.probes, 'shared probe')}, {count(row.higher)} are hit more often "
                f"in the cases (random probes: {count(row.higher_random)}) and "
                f"{count(row.lower)} less often."
            )
        elif row.empty_sets:
            empty = f"{count(row.empty_sets)} of {count(row.sets)}"
            sentence += f" Folds that selected nothing, and count as 0.5: {empty}."
        if sentence:
            sentences.append(f"{_place(row, results)}:{sentence}")
    return sentences


def _main_classes(results: Results, file: str) -> pd.DataFrame:
    table = results.table(file)
    return table[table["class"].str.startswith("hypervariable")]


def _later(results: Results) -> list[str]:
    table, sentences = _main_classes(results, "later.tsv"), []
    for name in results.facts["later"]:
        rows = table[table["later"] == name]
        random = rows.query("probes == 'random'").set_index("class")["progress"]
        selected = rows.query(f"probes == 'selected' and n >= {_FEW_PROBES}").set_index("class")
        if selected.empty:
            sentences.append(
                f"Progression in {name} cannot be judged: under {_FEW_PROBES} hypervariable probes "
                "of a class are measured there and selected without its individuals."
            )
            continue
        parts = series(
            f"{percent(row.progress)} of the {row.Index.partition('_')[2]} (random probes "
            f"{percent(random.get(row.Index))}; p = {p_value(row.wilcoxon_p)})"
            for row in selected.itertuples()
        )
        sentences.append(f"Hypervariable probes that differ the same way in {name}: {parts}.")
    return sentences


def _pairs(results: Results) -> list[str]:
    table, about = _main_classes(results, "pairs.tsv").set_index("class"), results.facts["pairs"]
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


def region_findings(results: Results) -> list[str]:
    rates = list(results.table("region_rates.tsv").itertuples())
    if not rates:
        return ["Outlier regions were not sought: that needs probes annotated as close neighbours."]
    controls, *cases = rates
    unsearched = [
        "Not searched for regions, for lack of covariates or of controls that share them: "
        f"{count(row.unsearched)} of the {row.group} samples."
        for row in rates
        if row.unsearched
    ]
    parts = [
        f"{count(row.with_a_region)} of {count(row.samples)} {row.group} samples (mean "
        f"{number(row.mean_regions, 1)}; p = {p_value(row.wilcoxon_p)})"
        for row in cases
        if row.samples
    ]
    if not parts:
        return unsearched
    return [
        f"Outlier regions of several neighbouring probes occur in {series(parts)}. The chance "
        f"level, from left-out controls, is {count(controls.with_a_region)} of "
        f"{count(controls.samples)} (mean {number(controls.mean_regions, 1)}).",
        *unsearched,
    ]


def findings(results: Results) -> Findings:
    covariates = results.facts["covariates"]
    adjusted = f"adjusted for {series(covariates)}" if covariates else ""
    parts = (_selection, _validation, _later, _pairs, outcome_findings, region_findings)
    aucs = [_auc(row, results) for row in results.table("validation.tsv").itertuples()]
    left_out = [
        f"{plural(about['left_out'], 'sample')} of {name} left out, as the discovery has their "
        "individuals."
        for name, about in results.facts["validate"].items()
        if about["left_out"]
    ]
    return Findings(
        title=f"field defects found in {results.facts['settings']['discovery']}",
        heading=f"Field defects {results.name}: {results.contrast}",
        about=f"{scope(results, group_sizes(results), adjusted)} A sample's burden is the share of "
        "the selected hypervariable probes at which it lies outside the controls' range.",
        headline=[_selected(results), *aucs],
        details=[sentence for part in parts for sentence in part(results)],
        account=left_out + outcome_account(results),
    )
