"""Which probes lie in which promoter."""

import numpy as np
import pandas as pd

from methvar.engine.membership import ProbeMap, Regions
from methvar.errors import InputError
from methvar.io.store import Store

# Their table has gene, chrom, start, end, strand, tss and n_probes.
Promoters = Regions


def promoter_windows(store: Store, upstream: int, downstream: int) -> pd.DataFrame:
    """Every start site outside chromosome Y, those with no probe included."""
    probes, sites = store.annotation, store.tss.query("chrom != 'chrY'").reset_index(drop=True)
    if "pos" not in probes or sites.empty:
        raise InputError(
            f"cohort '{store.name}' has no probe positions or no start sites. Give "
            "`annotation: {probes: ..., tss: ...}`, or a `platform`."
        )
    forward = sites["strand"] == "+"
    return sites[["gene", "chrom"]].assign(
        start=np.maximum(sites["pos"] - np.where(forward, upstream, downstream), 1),
        end=sites["pos"] + np.where(forward, downstream, upstream),
        strand=sites["strand"],
        tss=sites["pos"],
    )


def promoter_regions(store: Store, upstream: int, downstream: int) -> Promoters:
    windows = promoter_windows(store, upstream, downstream)
    return ProbeMap(store.annotation).regions(windows)
