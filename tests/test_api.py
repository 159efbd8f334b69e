"""The Python API gives the workflow's tables, and joins samples by id."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from pandas.testing import assert_frame_equal

import methvar
from methvar import Cohort, InputError, compare
from methvar.io.tables import read_table, write_table
from methvar.stats import beta_to_m
from methvar.workflow import sources
from tests.builders import TWO_GROUPS, groups, make_store, null_betas
from tests.shared import COHORTS, ROOT, SHARED, needs_shared
from tests.workflow.runs import succeed

FILES = {"probes": "probes.tsv.gz", "hits": "hits.tsv", "summary": "summary.tsv"}
QUICK = {"methods": ["bartlett"], "permutations": 0}
IS_FOURTH = np.arange(40) == 3


def simulated(probes=60):
    """Of 40 samples; the first ten probes have outliers in the second group."""
    rng, ids = np.random.default_rng(0), pd.Index([f"s{at}" for at in range(40)], name="id")
    values = null_betas(rng, probes, 40) / 2
    values[:10, 30:] += 0.4
    betas = pd.DataFrame(values, [f"cg{at:08}" for at in range(probes)], ids).round(5)
    return betas, pd.DataFrame({"group": groups(20, 20), "age": rng.integers(30, 80, 40)}, ids)


def probes_of(betas, samples, **keys):
    return compare(Cohort(betas, samples), **TWO_GROUPS | QUICK | keys).probes


@pytest.fixture(scope="module")
def expected():
    return probes_of(*simulated())


def run_workflow(folder, cohort, comparison):
    study = {"cohorts": {"c": cohort}, "comparisons": {"x": {"cohort": "c", **comparison}}}
    succeed(folder, "results/comparisons/x/summary.tsv", study=yaml.safe_dump(study))
    return folder / "results"


def assert_as_written(result, results, scratch):
    assert result.summary["significant"].sum() > 0
    for name, file in FILES.items():
        write_table(getattr(result, name), scratch / file)
        ours, theirs = (read_table(x / file, None) for x in (scratch, results / "comparisons/x"))
        assert_frame_equal(ours, theirs)


def in_any_order(betas, samples):
    return betas.sample(frac=1, axis=1, random_state=1), samples.sample(frac=1, random_state=2)


@pytest.mark.slow
@needs_shared
def test_lung_lesions_give_the_workflows_tables(tmp_path):
    files = [COHORTS / "lung_cis" / name for name in ("betas.tsv.gz", "samples.tsv")]
    manifest = SHARED / "data" / "annotation" / "hm450_hg19.tsv.gz"
    cohort = {"betas": str(files[0]), "samples": str(files[1])}
    keys = {"group": "group", "reference": "normal", "case": "cis_progressive"}
    keys |= {"covariates": ["age"], "permutations": 50}
    results = run_workflow(tmp_path, cohort | {"annotation": {"probes": str(manifest)}}, keys)
    betas, samples = pd.read_table(files[0], index_col=0), pd.read_table(files[1])
    cohort = Cohort(*in_any_order(betas, samples), annotation=pd.read_table(manifest))
    assert_as_written(compare(cohort, seed=1, **keys), results, tmp_path)


@pytest.mark.slow
def test_frames_and_an_opened_store_give_the_workflows_tables(tmp_path):
    """With patients, gaps, values to clip, a replicate, a SNP probe and an unlisted column."""
    betas, samples = simulated(300)
    betas.iloc[20:23, 5] = np.nan, 1.005, -0.005
    betas.index = [*betas.index[:-2], "cg00000030_TC21", "rs12"]
    betas["unlisted"] = 0.5
    samples = samples.assign(mouse=[*range(25), *range(15)], age=samples["age"].mask(IS_FOURTH))
    places = pd.DataFrame({"chrom": "7", "pos": 1000 * np.arange(1, 301)}, betas.index)[::-1]
    for name, frame in {"betas": betas, "samples": samples, "places": places}.items():
        frame.to_csv(tmp_path / f"{name}.csv", index_label=frame.index.name or "probe")
    cohort = {"betas": "betas.csv", "samples": "samples.csv", "patient": "mouse"}
    cohort["annotation"] = {"probes": "places.csv"}
    keys = TWO_GROUPS | {"covariates": ["age"], "permutations": 50}
    results = run_workflow(tmp_path, cohort, keys)

    given = Cohort(*in_any_order(betas, samples), "mouse", places)
    opened = Cohort.open(results / "cohorts" / "c")
    assert_frame_equal(given.betas, opened.betas, check_exact=True)
    assert_as_written(compare(given, **keys), results, tmp_path)
    assert_as_written(compare(opened, threads=2, **keys), results, tmp_path)


@pytest.mark.slow
@needs_shared
def test_permuted_labels_find_nothing():
    betas = pd.read_table(COHORTS / "lung_cis" / "betas.tsv.gz", index_col=0)
    samples = pd.read_table(COHORTS / "lung_cis" / "samples.tsv")
    samples["group"] = np.random.default_rng(0).permutation(samples["group"])
    keys = {"group": "group", "reference": "normal", "case": "cis_progressive"}
    summary = compare(Cohort(betas, samples), covariates="age", permutations=50, **keys).summary
    assert summary["significant"].sum() == 0
    assert summary["selected"].sum() > 0


def numbered(betas, samples, ids):
    return betas.set_axis(ids, axis=1), samples.set_axis(ids)


LAYOUTS = {
    "first columns": lambda b, s: (b.reset_index(), s.reset_index()),
    "unnamed index": lambda b, s: (b, s.rename_axis(None)),
    "index and column": lambda b, s: (b, s.reset_index().set_index("id", drop=False)),
    "int ids": lambda b, s: numbered(b, s, range(101, 141)),
    "int ids in a column": lambda b, s: (
        b.set_axis(list(map(str, range(40))), axis=1),
        s.set_axis(np.arange(40.0)).reset_index()[::-1].reset_index(drop=True),
    ),
    "nullable": lambda b, s: (b.convert_dtypes(), s.convert_dtypes()),
    "objects": lambda b, s: (b.astype(object), s.astype(object)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_samples_are_joined_by_id(expected, layout):
    frames = LAYOUTS[layout](*simulated())
    betas, samples = frames[0], frames[1].sample(frac=1, random_state=2)
    before = betas.copy(), samples.copy()
    assert_frame_equal(probes_of(betas, samples), expected, rtol=1e-9)
    assert_frame_equal(betas, before[0])
    assert_frame_equal(samples, before[1])


@pytest.mark.parametrize(
    ("reference", "case", "dtype"),
    [(False, True, bool), (0, 1, float), (0, 1, "category"), (False, True, object)],
)
def test_groups_may_have_any_type(expected, reference, case, dtype):
    betas, samples = simulated()
    coded = samples.assign(group=samples["group"].map({"a": reference, "b": case}).astype(dtype))
    assert_frame_equal(probes_of(betas, coded, reference=reference, case=case), expected)


def test_gaps_are_left_out_and_categories_are_factors():
    betas, samples = simulated()
    samples["dose"] = pd.Categorical(np.tile([0.5, 1.5, 4.5, 9.5], 10))
    samples["smoker"] = pd.Series(np.arange(40) % 3 == 0, samples.index, object).mask(IS_FOURTH)
    keys = TWO_GROUPS | QUICK | {"covariates": ["dose", "smoker"]}
    facts = compare(Cohort(betas, samples), **keys).facts
    assert facts["samples_left_out"] == {"no value for smoker": ["s3"]}
    assert facts["account"]["covariates"]["dose"] == "a factor with 4 levels"


def test_a_cohort_cannot_be_changed_behind_its_back():
    betas, samples = simulated()
    betas = betas.astype(np.float32).sort_index(axis=1)
    cohort, first = Cohort(betas, samples), betas.iloc[0, 0]
    betas.iloc[0, 0] = 1
    with pytest.raises(ValueError, match="read-only"):
        cohort.betas.iloc[0, 0] = 1
    assert cohort.betas.iloc[0, 0] == first
    assert list(cohort.betas.columns) == list(cohort.samples.index) == sorted(samples.index)


MISTAKES = {
    r"give `betas.T`": lambda b, s: (b.T, s),
    "m_to_beta": lambda b, s: (b.apply(beta_to_m), s),
    "divide them by 100": lambda b, s: (100 * b, s),
    "probe 'cg00000000', sample 's1'.*Most fit": lambda b, s: (b.replace(b.iloc[0, 1], np.inf), s),
    "has no values": lambda b, s: (b * np.nan, s),
    "other than numbers.*'failed'": lambda b, s: (b.assign(s1="failed"), s),
    "no column in `betas`: 's3'": lambda b, s: (b.drop(columns="s3"), s),
    "column names of `betas` repeat 's1'": lambda b, s: (b.rename(columns={"s2": "s1"}), s),
    "row names of `betas` repeat": lambda b, s: (pd.concat([b, b[:1]]), s),
    "sample ids.* repeat 's1'": lambda b, s: (b, s.rename(index={"s2": "s1"})),
    "number 3 is missing": lambda b, s: (b, s.rename(index={"s2": None})),
    "first column, 'group'.* repeat": lambda b, s: numbered(b, s, range(40)),
    "'id' fits": lambda b, s: (b, s.reset_index().set_axis(s.index + "x").rename_axis("x")),
    "'number' fits": lambda b, s: (
        b.set_axis(range(1, 41), axis=1),
        s.assign(number=range(40, 0, -1)).reset_index(drop=True)[1:],
    ),
    "not ndarray": lambda b, s: (b.to_numpy(), s),
    "`samples` is empty": lambda b, s: (b, s[:0]),
    "several levels": lambda b, s: (b, s.set_index("group", append=True)),
    "patient: `samples` has no column 'donor'": lambda b, s: (b, s, "donor"),
    "^`annotation` is no table of probes": lambda b, s: (b, s, None, b[["s1"]]),
    "covers 5 of": lambda b, s: (b, s, None, b[:5][[]].assign(chrom="chr1", pos=range(1, 6))),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_bad_frames_are_refused(message):
    with pytest.raises(InputError, match=message):
        Cohort(*MISTAKES[message](*simulated()))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"covariate": "age"}, "Did you mean 'covariates'"),
        ({"case": "c"}, "has no level 'c'"),
        ({"exposure": "age"}, "`exposure` alone"),
        ({"regions": {"islands": True}}, "find_regions.*the workflow"),
        ({"patient": "id"}, "belongs to the cohort"),
        ({"seed": -1}, "seed: must be at least 0"),
        ({"threads": 0}, "threads: must be at least 1"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        probes_of(*simulated(), **keys)


def test_a_repeating_donor_column_is_pointed_out():
    betas, samples = simulated()
    with pytest.warns(UserWarning, match="'donor' repeats"):
        probes_of(betas, samples.assign(donor=[*range(20)] * 2))


PLAN, QC = ".methvar/plan.json", "qc/c/facts.json"


def stored(results, records, column="mouse"):
    """A store in which each of 20 individuals gave two samples to one group."""
    for name, record in records.items():
        (results / name).parent.mkdir(parents=True)
        (results / name).write_text(json.dumps(record))
    columns = {"group": groups(20, 20), column: np.arange(40) // 2}
    return make_store(results / "cohorts" / "c", simulated()[0].to_numpy(), **columns).folder


@pytest.mark.parametrize(
    ("records", "size"),
    [
        ({PLAN: {"cohorts": {"c": {"patient": "mouse", "impute": False}}}}, 10),
        ({PLAN: {"cohorts": {"c": {"patient": "mouse"}}}, QC: {"patients_named": True}}, 10),
        ({PLAN: {"cohorts": {"c": {"impute": False}}}, QC: {"settings": {"patient": "mouse"}}}, 20),
        ({PLAN: {"cohorts": {"other": {}}}, QC: {"settings": {"patient": "mouse"}}}, 10),
        ({QC: {"patients_named": False}}, 20),
        ({}, 20),
    ],
)
def test_an_opened_store_has_the_patients_of_its_study(tmp_path, records, size):
    result = compare(Cohort.open(stored(tmp_path, records)), **TWO_GROUPS, **QUICK)
    assert result.facts["groups"] == {"a": size, "b": size}


@pytest.mark.parametrize(
    ("records", "column"), [({QC: {"patients_named": True}}, "mouse"), ({}, "donor")]
)
def test_a_store_whose_patients_are_not_recorded_needs_them(tmp_path, records, column):
    folder = stored(tmp_path, records, column)
    cohort = Cohort.open(folder)
    with pytest.raises(InputError, match="Give the cohort its `patient`"):
        compare(cohort, **TWO_GROUPS, **QUICK)
    result = compare(Cohort.open(folder, column), **TWO_GROUPS, **QUICK)
    assert result.facts["groups"] == {"a": 10, "b": 10}
    with pytest.raises(InputError, match=r"no store\.json"):
        Cohort.open(tmp_path)


def test_a_set_of_levels_is_sorted():
    betas, samples = simulated()
    cohort = Cohort(betas, samples.assign(group=np.tile([9, 16, 2, 3], 10)))
    facts = compare(cohort, group="group", levels={9, 16, 2, 3}, **QUICK).facts
    assert list(facts["groups"]) == ["16", "2", "3", "9"]


@pytest.mark.slow
def test_the_documented_examples_run():
    docs = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    api, single = {}, {}
    examples = re.findall("(?s)```python\n(.*?)```", docs)
    for code, names in zip(examples, (api, api, single), strict=True):
        exec(code, names)
    assert api["regions"].query("significant and test == 'variability'")["n_probes"].iloc[0] >= 20
    assert set(api["found"]["probe"]) == set(api["betas"].index[:20])
    assert single["result"].p.shape == (1000,)


def test_importing_the_package_loads_no_library():
    code = "import sys, methvar; assert 'numpy' not in sys.modules; methvar.stats.bartlett"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert not hasattr(methvar, "absent")


@pytest.mark.slow
def test_editing_the_api_reruns_no_rule(tmp_path, monkeypatch):
    package = shutil.copytree(
        sources.PACKAGE, tmp_path / "methvar", ignore=shutil.ignore_patterns("__pycache__")
    )
    scripts = shutil.copytree(
        sources.WORKFLOW / "scripts", tmp_path / "scripts", ignore=shutil.ignore_patterns("lib")
    )
    monkeypatch.setattr(sources, "PACKAGE", package)

    def hashes():
        sources._digest.cache_clear()
        return [sources.code_hash(script, sources.REGISTRY) for script in scripts.glob("*.py")]

    before = hashes()
    for name in ("api.py", "__init__.py", "cohort/frames.py"):
        (package / name).write_text("")
    assert hashes() == before
    (package / "engine" / "design.py").write_text("")
    assert hashes() != before
