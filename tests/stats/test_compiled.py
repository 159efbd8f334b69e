"""The compiled loops give the same bits whether they were just compiled or come from the cache."""

import os
import subprocess
import sys

import pytest

FOURTH_MOMENTS = """
import hashlib
import numpy as np
from methvar.stats.permutation_loops import group_moments

rng = np.random.default_rng(0)
values = rng.normal(size=(43, 1003)).astype(np.float32)
n = np.full((2, 1003), [[21], [22]], np.float32)
none, no_rows = np.zeros(0, int), np.zeros((1, 0), int)
deal = rng.permutation(43)[None], np.array([0, 21, 43]), none, no_rows, no_rows, none, no_rows
print(hashlib.sha256(group_moments(values, n, 4, deal)).hexdigest())
"""


@pytest.mark.slow
def test_the_first_run_gives_the_values_of_later_ones(tmp_path):
    command = [sys.executable, "-c", FOURTH_MOMENTS]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (subprocess.check_output(command, env=environment) for _ in range(2))
    assert any(tmp_path.rglob("*.nbc"))
    assert first == second
