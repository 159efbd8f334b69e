"""A small simulated cohort for `methvar init` to describe."""

import numpy as np
import pandas as pd

from tests.builders import null_betas

IDS = pd.Index([f"s{at:02}" for at in range(24)], name="sample")
BETAS = pd.DataFrame(null_betas(np.random.default_rng(0), 50, 24), None, IDS).rename("cg{}".format)
STAGES = np.repeat(["Tumour", "Normal, adjacent", "Normal"], 8)
