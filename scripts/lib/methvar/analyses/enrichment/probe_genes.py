"""An annotation's lists of genes and regions, as pairs of a probe and a gene."""

import pandas as pd

from methvar.io.annotation import genes
from methvar.io.text import key

REGIONS = ("TSS1500", "TSS200", "5'UTR", "1stExon", "Body", "ExonBnd", "3'UTR")
# In EpiMod's order of preference.
PROMOTER = ("TSS200", "1stExon", "TSS1500", "promoter")
_USUAL = {key(name): name for name in (*REGIONS, *PROMOTER)}
_USUAL |= {"firstexon": "1stExon", "exon1": "1stExon", "genebody": "Body"}


def probe_genes(annotation: pd.DataFrame) -> pd.DataFrame:
    """`gene` and `region` for each pair, indexed by the probe's row."""
    lists = annotation.reindex(columns=["gene", "region"]).astype("str").dropna(subset="gene")
    pairs = genes.items(lists["gene"]).to_frame("gene")
    pairs["region"] = pd.Series(index=pairs.index, dtype="str")
    if len(labelled := lists["region"].dropna()):
        labels = genes.items(labelled)
        spelled = {x: _USUAL.get(key(x), x) for x in labels.unique() if x}
        pairs.loc[pairs.index.isin(labelled.index), "region"] = labels.map(spelled).to_numpy()
    return pairs[pairs["gene"] != ""]
