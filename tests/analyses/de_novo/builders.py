"""Simulated cohorts whose probes lie in clusters of six, and searches of them."""

import numpy as np
import pandas as pd

import methvar
from methvar.stats import beta_to_m, m_to_beta
from tests.builders import TWO_GROUPS, null_betas

SIZE, APART, STEP = 6, 10_000, 50


def clustered(rng, clusters=150, samples=48):
    """Beta values from 0.2 to 0.6. A cluster's probes share a factor."""
    shared = np.repeat(rng.normal(0, 0.2, (clusters, samples)), SIZE, axis=0)
    return 0.2 + 0.4 * m_to_beta(beta_to_m(null_betas(rng, clusters * SIZE, samples)) + shared)


def places(probes):
    cluster, place = np.divmod(np.arange(probes), SIZE)
    columns = {"chrom": "chr1", "pos": APART * (cluster + 1) + STEP * place}
    genes = [f"G{at}" for at in cluster]
    return pd.DataFrame(columns | {"gene": genes}, [f"cg{at:08}" for at in range(probes)])


def rows_of(*clusters):
    return (SIZE * np.array(clusters)[:, None] + np.arange(SIZE)).ravel()


def cohort_of(betas, patient=None, annotation=None, **columns):
    ids = [f"s{at:02}" for at in range(betas.shape[1])]
    annotation = places(len(betas)) if annotation is None else annotation
    frames = pd.DataFrame(betas, places(len(betas)).index, ids), pd.DataFrame(columns, ids)
    return methvar.Cohort(*frames, patient=patient, annotation=annotation)


def find(cohort, **keys):
    sides = {} if {"exposure", "levels"} & set(keys) else TWO_GROUPS
    return methvar.find_regions(cohort, **{"permutations": 200, **sides, **keys})


def sure(regions, test):
    """The regions that chance hardly ever gives, by cluster."""
    own = regions[(regions["test"] == test) & (regions["p_family"] <= 0.02)]
    return own.set_axis(own["start"] // APART - 1).sort_index()
