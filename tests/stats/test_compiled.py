"""The compiled loops give the same bits whether they were just compiled or come from the cache."""

import os
import subprocess
import sys

import pytest

PERMUTED_STATISTICS = """
import hashlib
import numpy as np
from methvar.stats.group_model import GroupModel
from methvar.stats.joint import joint_statistic
from methvar.stats.permuted import Permutations, PermutationsWithGaps
from methvar.stats.refit import Refit, Wanted

rng, codes = np.random.default_rng(0), np.arange(43) // 22
observed = rng.random((43, 1003)) > 0.02
values = rng.normal(size=observed.shape).astype(np.float32) * observed
matrix = np.column_stack([np.ones(43), rng.normal(size=43), codes])
model = GroupModel(matrix, 1, np.eye(2)[codes], observed, np.float32)
orders = np.argsort(rng.random((5, 43)))
moves = PermutationsWithGaps(Permutations(orders, orders, codes), observed)
refit = Refit(values, moves.draws, Wanted(model.full, typical=model.typical), model, 4)
for moments in (moves.moments(values, model.n, 4), refit.moments):
    print(hashlib.sha256(joint_statistic(moments)).hexdigest())
"""


@pytest.mark.slow
def test_the_first_run_gives_the_values_of_later_ones(tmp_path):
    command = [sys.executable, "-c", PERMUTED_STATISTICS]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (subprocess.check_output(command, env=environment) for _ in range(2))
    assert any(tmp_path.rglob("*.nbc"))
    assert first == second
