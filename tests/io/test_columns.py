"""What a sheet's columns mean. The sheets are made up."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from methvar.analyses.methylight.qpcr import Rows
from methvar.analyses.qc.components import associations
from methvar.engine.from_sheet import build_design, level_design
from methvar.engine.settings import LevelKeys
from methvar.errors import InputError
from methvar.io.download import Downloads
from methvar.io.geo.overview import overview
from methvar.io.sheet import Sheet, read_sheet
from methvar.io.sheet_edits import recoded
from tests import builders
from tests.geo_mirror import Mirror, write_series

N = 48
AGES = np.random.default_rng(0).integers(25, 60, N)
PLATES = np.arange(N) % 12 + 1


def sheet_of(**columns):
    """Short columns are repeated to the length of the sheet."""
    cells = {name: np.resize(np.array(x, dtype=object), N) for name, x in columns.items()}
    ids = pd.Index([f"s{at:02}" for at in range(N)], name="sample")
    return Sheet(pd.DataFrame({"group": builders.groups(24, 24)} | cells, ids).astype("str"), "s")


def design_of(sheet, **given):
    return build_design(builders.settings(**given), sheet)


@pytest.mark.parametrize(
    "heading",
    [
        "plate",
        "Sample_Plate",
        "chipNo",
        "Subject",
        "family id",
        "pair",
        "batch2",
        "famid",
        "Subject index",
    ],
)
def test_numbered_labels_are_a_factor(heading):
    design = design_of(sheet_of(**{heading: PLATES}), covariates=[heading])
    assert design.matrix.shape[1] == 1 + 11 + 1
    assert design.readings == {heading: "a factor with 12 levels"}


@pytest.mark.parametrize("heading", ["age", "Patient age", "pack_years", "BMI", "ageAtScan"])
def test_whole_amounts_are_a_slope(heading):
    assert design_of(sheet_of(**{heading: PLATES}), covariates=[heading]).matrix.shape[1] == 3


def test_what_could_be_either_needs_its_type():
    sheet = sheet_of(tray=PLATES)
    with pytest.raises(InputError, match=r"amounts or labels.*column_types: \{tray: number\}"):
        design_of(sheet, covariates=["tray"])
    for kind, columns in [("number", 3), ("factor", 13)]:
        by_cohort = design_of(sheet.with_types({"Tray": kind}), covariates=["tray"])
        by_comparison = design_of(sheet, covariates=["tray"], covariate_types={"tray": kind})
        assert by_cohort.matrix.shape[1] == by_comparison.matrix.shape[1] == columns


def test_a_store_keeps_the_stated_types(tmp_path):
    sheet = sheet_of(tray=PLATES).with_types({"tray": "number"})
    builders.write_store(tmp_path, [(builders.pa.array(["cg1"]), np.zeros((1, N)))], sheet)
    assert list(builders.Store(tmp_path).sheet.values("tray")) == list(PLATES)


@pytest.mark.parametrize(
    "forms", [["{} years"], ["{} y", "{}y", "{} Yrs.", "{}"], ["{}wk"], ["{} Jahre"], ["{}%"]]
)
def test_a_unit_is_dropped(forms):
    sheet = sheet_of(age=[forms[at % len(forms)].format(age) for at, age in enumerate(AGES)])
    assert list(sheet.values("age")) == list(AGES)
    assert list(design_of(sheet, exposure="age").exposures["age"]) == list(AGES)


@pytest.mark.parametrize("odd", [">89", "90+", "Newborn", "6 months", "40-45", "999", "-9"])
@pytest.mark.parametrize("unit", ["", " years"])
def test_an_odd_age_is_refused_by_name_unless_it_is_filtered_out(odd, unit):
    ages = [odd, *(f"{age}{unit}" for age in AGES[1:])]
    sheet = sheet_of(age=ages, keep=["no", *["yes"] * (N - 1)])
    with pytest.raises(InputError, match="s00") as error:
        design_of(sheet, covariates=["age"])
    assert odd in error.value.args[0]
    design = design_of(sheet, covariates=["age"], where={"keep": "yes"})
    np.testing.assert_allclose(design.matrix[:, 1], AGES[1:] - AGES[1:].mean())


def test_half_a_column_of_words_is_still_no_factor():
    with pytest.raises(InputError, match="Newborn"):
        sheet_of(age=[f"{x} years" if x % 3 == 0 else "Newborn" for x in AGES]).values("age")
    with pytest.raises(InputError, match="too many for categories"):
        sheet_of(age=[f"{age}y{age % 12}m" for age in range(N)]).values("age")


@pytest.mark.parametrize(
    "cells",
    [
        ["1A", "2A", "2B", "3"],
        ["<50", "50-69", "70+"],
        ["untreated", "24 h", "7 d"],
        ["1", "2", "3"],
        ["0", "1-5", "6+"],
        ["203953000012", "203953000047", "204792770135"],
    ],
)
def test_categories_that_hold_digits(cells):
    assert list(sheet_of(x=cells).values("x").unique()) == cells


@pytest.mark.parametrize(
    "mark",
    [
        *("[Not Available]", "[Unknown]", "[Not Applicable]", "'--", "--", "unknown", "?", "null"),
        *("NULL", "Not Reported", "not_available", "n.a.", "[Discrepancy]", "missing"),
        *("#NULL!", "Unknown/Not Reported", "[Not Applicable]|[Not Available]", "Don't know"),
    ],
)
def test_a_placeholder_is_missing_and_counted_unless_it_is_named(tmp_path, mark):
    table = sheet_of(kind=["x", "y", mark], dose=[0.5, 2, mark, 7]).table
    table.to_csv(tmp_path / "s.tsv", sep="\t")
    sheet = read_sheet(tmp_path / "s.tsv")
    assert sheet.values("dose").count() == 36
    design = design_of(sheet, covariates=["kind"])
    assert design.account["left_out"] == {f"no value for kind: '{mark}'": 16}
    assert level_design(LevelKeys(group="kind"), sheet).labels == ["x", "y"]
    assert design_of(sheet, group="kind", reference="x", case=mark).sizes == {"x": 16, mark: 16}
    named = design_of(sheet, covariates=["kind"], where={"kind": ["x", mark]})
    assert named.readings == {"kind": "a factor with 2 levels"}
    assert recoded(sheet, {"kind": {mark: "z"}}).values("kind").nunique() == 3


def test_null_beside_one_level_could_be_a_genotype():
    with pytest.raises(InputError, match="genotype"):
        sheet_of(gstm1=["present", "null"]).values("gstm1")


@pytest.mark.parametrize("level", ["none", "ND", "no", "0", "other", "unknown primary"])
def test_what_is_no_placeholder(level):
    assert sheet_of(x=[level, "T2D"]).values("x").count() == N


@pytest.mark.parametrize(
    ("spellings", "other"),
    [
        (["Tumor", "tumour", "Tumours"], "normal"),
        (["control", "Ctrl", "controls"], "case"),
        (["non-smoker", "nonsmoker", "Non smoker"], "smoker"),
        (["M", "male", "Male"], "F"),
        (["yes", "Y", "TRUE"], "no"),
        (["positive", "pos", "+"], "neg"),
        (["Group 3", "group-3", "Group_3"], "Group 4"),
        (["Luminal A", "LuminalA", "luminal, A"], "Luminal B"),
        (["ER+", "ER +", "er+"], "ER-"),
        (["II", "ii", "Ii"], "III"),
        (["yes", "1", "Y"], "0"),
        (["leukaemia", "leukemia", "Leukemia"], "lymphoma"),
        (["1", "1.0", "1,0"], "2"),
    ],
)
def test_one_level_under_several_names(spellings, other):
    sheet = sheet_of(x=[*spellings, other])
    for name in spellings:
        design = design_of(sheet, group="x", reference=other, case=name)
        assert list(design.sizes.values()) == [12, 36]


@pytest.mark.parametrize(
    ("level", "twin"),
    [
        ("Stage II", "stage 2"),
        ("normal", "nromal"),
        ("adjacent", "adjcent"),
        ("1", "01"),
        ("T", "tumor"),
        ("no", "N"),
        ("D-1", "D1"),
        ("AA", "aa"),
    ],
)
def test_levels_that_may_be_one_are_both_shown(level, twin):
    sheet, both = sheet_of(x=[level, twin, "3"]), f"'{level}'.*'{twin}'|'{twin}'.*'{level}'"
    for use in (
        {"group": "x", "reference": "3", "case": level},
        {"where": {"x": level}},
        {"covariates": ["x"]},
    ):
        with pytest.raises(InputError, match=both):
            design_of(sheet, **use)
    pooled = design_of(sheet, group="x", reference="3", case=[level, twin])
    assert list(pooled.sizes.values()) == [16, 32]
    assert len(design_of(sheet, group="x", reference=twin, case=level).samples) == 32


@pytest.mark.parametrize(
    "levels",
    [
        ["AA", "Aa", "aa"],
        ["AA", "aa"],
        ["A/A", "A/a", "a/a"],
        ["AaBb", "AABB", "aabb"],
        ["typical", "atypical"],
        ["Luminal A", "Luminal B", "LumA"],
        ["Stage II", "Stage III", "Stage IIIA"],
        ["1.1", "1.10", "11"],
        ["hypermethylated", "hypomethylated"],
        ["HPV+", "HPV-"],
        ["MSS", "MS"],
        ["FF", "FFPE"],
        ["-1", "0", "1"],
        ["I", "II", "IIIA"],
        ["normal", "normal adjacent", "abnormal"],
    ],
)
def test_different_levels_stay_apart(levels):
    sheet = sheet_of(x=levels)
    assert list(sheet.factor("x").unique()) == levels
    for level in levels:
        assert set(sheet.cells("x")[sheet.chosen("x", [level]).notna()]) == {level}


def test_letter_case_that_the_config_tells_apart():
    design = design_of(sheet_of(x=["r", "R", "R"]), group="x", reference="r", case="R")
    assert design.sizes == {"r": 16, "R": 32}
    assert sheet_of(x=["CT", "ct", "CC", "cc"]).levels("x").nunique() == 2
    sheet = sheet_of(x=["Tumor", "tumor", "normal"])
    where = {"x": ["tumor", "normal"]}
    design = design_of(sheet, group="x", reference="normal", case="Tumor", where=where)
    assert list(design.sizes.values()) == [16, 32]


def test_people_are_not_merged_as_words_are():
    design = design_of(
        sheet_of(who=["Robert", "Roberts", "robert", "AA", "aa", "Jo"]), patient="who"
    )
    assert design.samples["patient"].nunique() == 4


def test_a_stated_factor_keeps_levels_that_look_alike():
    sheet = sheet_of(x=["microadenoma", "macroadenoma"]).with_types({"x": "factor"})
    assert len(design_of(sheet, where={"x": "microadenoma"}).samples) == 24


def test_recode_keeps_the_levels_that_it_makes():
    sheet = recoded(sheet_of(er=["neg", "pos", "x"]), {"er": {"neg": "-", "pos": "+", "x": "NA"}})
    assert sheet.values("er").value_counts().to_dict() == {"-": 16, "+": 16}


@pytest.mark.parametrize(
    ("heading", "cells", "words"),
    [
        ("patient_MMSE", PLATES + 18, "amounts or labels"),
        ("Platelets", PLATES + 200, "amounts or labels"),
        ("batch", [f"{x}.{x % 2 + 1}" for x in PLATES], "amounts or labels"),
        ("lab_CRP", ["<0.5", *(PLATES / 7)], "'<0.5'"),
        ("gestational age", [f"{x + 30}+2" for x in PLATES], "too many"),
        ("smoking", [0, 1, 2, -9], "code for a missing"),
        ("age", [-1, *AGES[1:]], "code for a missing"),
        ("stage", ["I", "II", "#VALUE!"], "spreadsheet error"),
    ],
)
def test_what_is_not_guessed(heading, cells, words):
    with pytest.raises(InputError, match=words):
        sheet_of(**{heading: cells}).values(heading)


@pytest.mark.parametrize("chips", [["2.03953E+11", "2,04792e+11"], [203953000000, 204792000000]])
@pytest.mark.parametrize(
    "use", [{"covariates": ["chip"]}, {"strata": "chip"}, {"patient": "chip"}, {"exposure": "chip"}]
)
def test_rounded_barcodes_are_refused_where_they_are_used(chips, use):
    sheet = sheet_of(chip=chips)
    with pytest.raises(InputError, match="rounded"):
        design_of(sheet, **use)
    assert len(design_of(sheet).samples) == N


def test_quality_control_reads_columns_as_the_analyses_do():
    sheet = sheet_of(
        plate=PLATES, tray=PLATES, age=[f"{age} y" for age in AGES], chip=["2.1E+11", "2.2E+11"]
    )
    scores = pd.DataFrame({"component_1": AGES}, sheet.table.index)
    tests = associations(scores, sheet, scores[[]]).set_index("column")["test"].to_dict()
    assert tests == dict.fromkeys(["group", "plate", "tray"], "Kruskal-Wallis") | {
        "age": "Spearman"
    }


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("0123456789.,-+eE yw%>?Aa", min_size=1, max_size=5), min_size=1))
def test_any_cells_give_values_or_a_message_whatever_their_order(cells):
    def read(sheet):
        try:
            values = sheet.values("x")
        except InputError:
            return None
        return values.dtype == float, values.count(), values.nunique()

    sheet = sheet_of(x=cells)
    assert read(sheet) == read(Sheet(sheet.table.iloc[::-1], "s"))


def test_a_series_with_rounded_barcodes_can_still_be_looked_at(tmp_path):
    sheet = sheet_of(chip=["2.03953E+11"]).table
    betas = pd.DataFrame(0.5, ["cg1", "cg2"], sheet.index)
    write_series(tmp_path / "geo", "GSE12345", betas, sheet)
    with Mirror(tmp_path / "geo") as mirror:
        shown = "\n".join(overview(["GSE12345"], mirror.url, Downloads(tmp_path / "cache")))
    assert "chip: 2.03953E+11 (48)" in shown


def test_a_plates_targets_are_not_merged_as_words_are():
    rows = Rows(pd.DataFrame({"target": ["MGMT", "MGMT", "mgmt", "MGMTs"]}), "plate")
    assert list(rows.labels("target")) == ["MGMT", "MGMT", "MGMT", "MGMTs"]
