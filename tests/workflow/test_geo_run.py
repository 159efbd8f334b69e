"""A cohort served as a GEO series on loopback, through the workflow."""

import gzip

import numpy as np
import pandas as pd
import pytest
import yaml

from tests.builders import groups, null_betas
from tests.geo_mirror import Mirror, write_series
from tests.shared import COHORTS
from tests.workflow.runs import run


def cohort_files(folder):
    """Real lung tissue where it is at hand, else a simulated cohort."""
    if (COHORTS / "lung_cis").is_dir():
        return COHORTS / "lung_cis", {"reference": "normal", "case": "cis_regressive"}
    ids = pd.Index([f"s{at:02}" for at in range(30)], name="sample")
    betas = null_betas(np.random.default_rng(0), 2000, 30).round(4)
    pd.DataFrame(betas, [f"cg{at}" for at in range(2000)], ids).to_csv(
        folder / "betas.tsv.gz", sep="\t"
    )
    pd.DataFrame({"group": groups(15, 15)}, ids).to_csv(folder / "samples.tsv", sep="\t")
    return folder, {"reference": "a", "case": "b"}


@pytest.mark.slow
def test_a_series_gives_the_table_of_its_local_files_despite_a_dropped_connection(tmp_path):
    folder, sides = cohort_files(tmp_path)
    betas, sheet = (
        pd.read_csv(folder / x, sep="\t", index_col=0) for x in ("betas.tsv.gz", "samples.tsv")
    )
    write_series(tmp_path / "geo", "GSE12345", betas, sheet.sort_index())
    cohorts = {
        "local": {"betas": str(folder / "betas.tsv.gz"), "samples": str(folder / "samples.tsv")},
        "served": {"geo": "GSE12345", "platform": "450k"},
    }
    comparisons = {
        name: {"cohort": name, "group": "group", **sides, "permutations": 100} for name in cohorts
    }
    with Mirror(tmp_path / "geo") as mirror:
        study = {"geo_url": mirror.url, "cohorts": cohorts, "comparisons": comparisons}
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
        mirror.fail("matrix.txt.gz", None, "drop")
        tables = [f"results/comparisons/{name}/probes.tsv.gz" for name in cohorts]
        status, output = run(tmp_path, "study.yaml", *tables)
    assert status == 0, output
    assert any(request.range for request in mirror.requests)
    local, served = (gzip.decompress((tmp_path / table).read_bytes()) for table in tables)
    assert local == served

    status, output = run(tmp_path, "study.yaml", "--force", "results/downloads/served/store.txt")
    assert status == 0, output  # with the server gone
