"""Rows of an array's matrix that do not measure methylation."""

import pandas as pd

from methvar.stats.arrays import Array


def is_genotype(probes: pd.Index) -> Array:
    return probes.str.fullmatch(r"rs\d+(_\w+)?")


def is_not_cpg(probes: pd.Index) -> Array:
    """Genotypes, EPICv2's variant probes and controls. Their spread would pass as variability."""
    return is_genotype(probes) | probes.str.match(r"nv-GRCh|ctl_\d")
