"""Clusters and windows, against plain enumeration."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from methvar.engine.clusters import Clusters


@pytest.mark.parametrize("fewest", [2, 4])
@pytest.mark.parametrize("seed", range(4))
def test_windows_are_all_the_runs_of_near_probes_that_are_left(seed, fewest):
    rng = np.random.default_rng(seed)
    probes = pd.DataFrame(
        {"chrom": rng.choice(["chr1", "chr2", None], 300), "pos": rng.integers(1, 6000, 300)}
    )
    clusters = Clusters(probes, 100, fewest)
    left, found = rng.random(300) < 0.9, []
    for block in clusters.blocks(25):
        places = block[left[clusters.rows[block]]]
        windows, rows = clusters.windows(places, fewest), clusters.rows[places]
        own = [tuple(rows[first : first + size]) for first, size in zip(*windows, strict=True)]
        assert_allclose(windows.sums(rows[None])[0], list(map(sum, own)))
        found += own
    expected = [
        tuple(run.index)
        for _, own in probes[left].sort_values("pos", kind="stable").groupby("chrom")
        for size in range(fewest, 11)
        for first in range(len(own) - size + 1)
        if (run := own.iloc[first : first + size])["pos"].diff().max() <= 100
    ]
    assert sorted(found) == sorted(expected)


def test_an_endless_run_of_sites_is_cut_into_short_clusters():
    pos = np.cumsum(np.random.default_rng(0).integers(2, 90, 5000))
    clusters = Clusters(pd.DataFrame({"chrom": "chr1", "pos": pos}), 500)
    assert_array_equal(clusters.rows, np.arange(5000))
    assert 10 <= np.bincount(clusters.owners).min() <= np.bincount(clusters.owners).max() <= 50
    assert max(map(len, clusters.blocks(200))) <= 250
