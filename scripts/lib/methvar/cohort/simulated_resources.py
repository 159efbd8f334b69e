"""Gene sets, sites and a network for a simulated cohort, each with something planted in it."""

import numpy as np
import pandas as pd

from methvar.cohort.simulated import SimulatedCohort

_RANDOM_SETS, _PLANTED_SET, _PLANTED_MODULE = 60, 30, 20
_PATHWAY_DENSITY, _CROSS_EDGES_PER_GENE = 0.3, 0.5


def _probes(cohort: SimulatedCohort) -> pd.DataFrame:
    return cohort.annotation.merge(cohort.truth, on="probe").dropna(subset="gene")


def gene_sets(cohort: SimulatedCohort, seed: int) -> str:
    """As GMT. The planted set has the genes with most field defects in their promoters."""
    rng, probes = np.random.default_rng([seed, 3]), _probes(cohort)
    defects = probes["planted"].str.startswith("field") & (probes["region"] != "Body")
    genes = defects.groupby(probes["gene"]).sum().sort_values(ascending=False, kind="stable").index
    sets = {"Planted set": genes[:_PLANTED_SET]}
    for number in range(1, _RANDOM_SETS + 1):
        sets[f"Random set {number}"] = rng.permutation(genes)[: rng.integers(10, 60)]
    return "".join("\t".join([name, "simulated", *sets[name]]) + "\n" for name in sets)


def sites(cohort: SimulatedCohort, seed: int) -> str:
    """As BED. The planted sites hold half the field defects and a tenth of the other probes."""
    rng, probes = np.random.default_rng([seed, 4]), _probes(cohort)
    defects = probes["planted"].str.startswith("field")
    shares = {"Planted sites": np.where(defects, 0.5, 0.1), "Random sites": np.array(0.12)}
    return "".join(
        f"{probe.chrom}\t{probe.pos - 20}\t{probe.pos + 20}\t{name}\n"
        for name, share in shares.items()
        for probe in probes[rng.random(len(probes)) < share].itertuples()
    )


def module_genes(cohort: SimulatedCohort) -> list[str]:
    """Genes whose promoter value changes in tumours."""
    probes = _probes(cohort).query("region == 'TSS200'")
    changed = probes["planted"].isin(["field_region", "field_defect", "tumour_only"])
    return list(probes.loc[changed, "gene"].unique()[:_PLANTED_MODULE])


def network(cohort: SimulatedCohort, seed: int) -> pd.DataFrame:
    """Pathways of random genes, joined by random edges. The `module_genes` are one of them, and
    stand out only by their methylation.
    """
    rng, genes = np.random.default_rng([seed, 5]), cohort.start_sites["gene"].to_numpy(str)
    module = np.array(module_genes(cohort), dtype=str)
    others = rng.permutation(np.setdiff1d(genes, module))
    edges = [rng.choice(genes, (int(_CROSS_EDGES_PER_GENE * len(genes)), 2))]
    for pathway in [module, *np.array_split(others, 1 + len(others) // _PLANTED_MODULE)]:
        pairs = np.transpose(np.triu_indices(len(pathway), 1))
        edges.append(pathway[pairs[rng.random(len(pairs)) < _PATHWAY_DENSITY]])
    return pd.DataFrame(np.vstack(edges), columns=["gene_a", "gene_b"])
