"""What a kept comparison may depend on is all compared, even what is added later."""

import ast
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from methvar.engine.settings import DesignSettings
from methvar.io.disk_matrix import DiskMatrix
from methvar.io.sheet import Sheet
from methvar.io.store import FILES, Store, describe_store
from methvar.workflow.reruns.bystanders import looks_same, restore_bystander
from methvar.workflow.reruns.earlier import Earlier
from methvar.workflow.sources import WORKFLOW, reached_from

SETTINGS = DesignSettings(group="kind", reference=("a",), case=("b",))
SOURCE = {"source": "betas"}
OF_ALL_SAMPLES = ("sheet", "unscored_sheet", "measurements")
# Each function that takes one of those from a store, and how `bystanders.py` accounts for it.
READERS = {
    "open_design": "the design is compared",
    "require_named_patients": "is called again",
    "sex_confounded": "its answer is compared",
    "_uneven_depth": "takes only its own samples' measurements",
    "_uneven_cohorts": "the parts are compared",
    "_average_store": "passes the sheet on, for the same design",
    "facts": "the batches, the parts and the computed columns are compared",
}


def store(folder, **facts):
    kinds = pd.DataFrame({"kind": list("ab" * 4)}, pd.Index(list("stuvwxyz"), name="sample"))
    folder.mkdir()
    DiskMatrix.from_blocks(folder / "betas.npy", [np.full((2, 8), 0.5)], 8)
    probes = pd.DataFrame({"probe": ["cg1", "cg2"]})
    describe_store(folder, probes, Sheet(kinds, "samples.csv"), {"provenance": SOURCE} | facts)
    return Store(folder)


@pytest.mark.parametrize(
    ("facts", "is_same"),
    [
        ({"missing_values": 3, "provenance": SOURCE | {"settings": {"exclude": ["r"]}}}, True),
        ({"new": 1}, False),
        ({"provenance": SOURCE | {"new": 1}}, False),
        ({"provenance": SOURCE | {"simulated": True}}, False),
        ({"annotation": {"build": "hg38"}}, False),
        ({"measurements": {"depth": [9.0] * 8}}, False),
    ],
)
def test_a_fact_counts_unless_it_is_known_not_to(tmp_path, facts, is_same):
    old, new = store(tmp_path / "old"), store(tmp_path / "new", **facts)
    assert looks_same(old, new, SETTINGS) == is_same


def test_a_job_sees_only_compared_facts_and_any_other_file_must_be_unchanged(tmp_path):
    new = store(tmp_path / "one", missing_values=3, cell_types={"types": [], "misfit": 0.1})
    files = [str(new.folder / name) for name in (*FILES, "new.tsv")]
    job = SimpleNamespace(input=files, config={"outdir": tmp_path})
    with patch.object(Earlier, "restore", return_value=False) as restore:
        assert not restore_bystander(job, new, SETTINGS)
    excused = [file.rpartition("/")[2] for file in restore.call_args.args[0]]
    assert excused == ["betas.npy", "samples.tsv", "store.json"]
    assert "missing_values" not in new.facts
    assert "misfit" not in new.facts["cell_types"]


def test_whatever_reads_other_samples_rows_is_accounted_for():
    scripts = [x for x in WORKFLOW.glob("scripts/*.py") if "restore_bystander" in x.read_text()]
    readers = {
        function.name
        for source in reached_from(scripts)
        if {"engine", "analyses"}.intersection(source.relative_to(WORKFLOW).parts)
        for function in ast.walk(ast.parse(source.read_bytes()))
        if isinstance(function, ast.FunctionDef)
        and any(getattr(node, "attr", None) in OF_ALL_SAMPLES for node in ast.walk(function))
    }
    assert readers == set(READERS)
