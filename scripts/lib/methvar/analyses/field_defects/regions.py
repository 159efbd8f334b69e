"""Runs of neighbouring probes at which one sample deviates from the controls.

They rest on no selection, so the left-out controls are a fair measure of chance.
"""

import numpy as np
import pandas as pd

from methvar.analyses.comparison.design import Settings
from methvar.analyses.progression.candidates import Stage
from methvar.analyses.values import values_at
from methvar.progress import in_parallel
from methvar.stats.arrays import Array, by_sample
from methvar.stats.deviation import deviations
from methvar.stats.means import rank_sum_p

_VALUES_PER_BLOCK = 2**17
_COLUMNS = ["sample", "group", "chrom", "start", "end", "probes", "delta_beta"]
_RATES = ["group", "samples", "searched_probes", "with_a_region", "mean_regions", "wilcoxon_p"]


def _samples(discovery: Stage, laters: list[Stage]) -> pd.DataFrame:
    """The discovery's, and the cases of later comparisons in its cohort."""
    parts = []
    for stage in [discovery, *(s for s in laters if s.store.folder == discovery.store.folder)]:
        design = stage.design
        table = design.samples[["column"]].assign(group=design.groups)
        table["control"] = design.codes == 0
        table["repeat"] = design.samples.duplicated(["patient", "code"])
        table = table[~(table["control"] & table["repeat"])]  # it would be in its twin's reference
        parts.append(
            table.iloc[np.argsort(~table["control"], kind="stable")]
            if stage is discovery
            else table[~table["control"]]
        )
    return (
        pd.concat(parts)
        .rename_axis("sample")
        .reset_index()
        .drop_duplicates("sample", ignore_index=True)
    )


def _clusters(probes: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """The probes, in order of position, whose chain of close neighbours is long enough."""
    if "pos" not in probes:
        return pd.DataFrame(columns=["chrom", "pos", "cluster"])
    placed = probes[["chrom", "pos"]].dropna().astype({"pos": int}).sort_values(["chrom", "pos"])
    apart = (placed["chrom"] != placed["chrom"].shift()) | (
        placed["pos"].diff() > settings["max_gap"]
    )
    placed["cluster"] = apart.cumsum()
    return placed[placed.groupby("cluster")["pos"].transform("size") >= settings["min_probes"]]


def _runs(steps: Array, cluster: Array, shortest: int) -> tuple[Array, Array, Array, Array]:
    """Sample, first and last probe, and mean step of each run of nonzero steps of one sign."""
    sign = np.sign(steps)
    joined = (sign[:, 1:] == sign[:, :-1]) & (cluster[1:] == cluster[:-1])
    sample, first = np.nonzero((sign != 0) & ~np.pad(joined, ((0, 0), (1, 0))))
    last = np.nonzero((sign != 0) & ~np.pad(joined, ((0, 0), (0, 1))))[1]
    sample, first, last = (part[last - first + 1 >= shortest] for part in (sample, first, last))
    totals = np.cumsum(steps, axis=1)
    total = totals[sample, last] - totals[sample, first] + steps[sample, first]
    return sample, first, last, total / (last - first + 1)


def outlier_regions(
    stages: dict[str, Stage], settings: Settings, threads: int = 1
) -> dict[str, pd.DataFrame]:
    discovery, rule = stages[settings["discovery"]], settings["regions"]
    samples = _samples(discovery, [stages[name] for name in settings["later"]])
    probes, control = _clusters(discovery.store.annotation, rule), samples["control"].to_numpy()

    def search(block: pd.DataFrame) -> pd.DataFrame:
        values = values_at(discovery.store, block.index.to_numpy(), samples["column"].to_numpy())
        found = deviations(by_sample(values), control, p=rule["p"])
        steps = np.where(
            (found.hits == 1) & (np.abs(found.steps) >= rule["min_delta"]), found.steps, 0
        )
        sample, first, last, mean = _runs(steps, block["cluster"].to_numpy(), rule["min_probes"])
        chrom, pos = block["chrom"].to_numpy(), block["pos"].to_numpy()
        places = {"chrom": chrom[first], "start": pos[first], "end": pos[last]}
        return samples.iloc[sample].assign(**places, probes=last - first + 1, delta_beta=mean)[
            _COLUMNS
        ]

    blocks = (
        np.searchsorted(probes["cluster"], probes["cluster"]) * len(samples) // _VALUES_PER_BLOCK
    )
    found = in_parallel(search, [block for _, block in probes.groupby(blocks)], threads, "regions")
    regions = pd.concat(found or [pd.DataFrame(columns=_COLUMNS)]).sort_values(
        ["chrom", "start"], kind="stable"
    )
    counts = samples[["sample", "group"]].assign(
        regions=samples["sample"].map(regions["sample"].value_counts()).fillna(0)
    )

    rates = []
    for group, rows in counts.groupby("group", sort=False) if len(probes) else []:
        both = pd.concat([counts[control], rows[~samples["repeat"][rows.index]]])[
            "regions"
        ].to_numpy()
        p = (
            np.nan
            if control[rows.index].any()
            else rank_sum_p(both, np.arange(len(both)) >= control.sum())
        )
        rates.append(
            [group, len(rows), len(probes), (rows["regions"] > 0).sum(), rows["regions"].mean(), p]
        )
    return {
        "regions": regions,
        "region_counts": counts if len(probes) else counts[:0],
        "region_rates": pd.DataFrame(rates, columns=_RATES),
    }


def bed_text(regions: pd.DataFrame) -> str:
    """BED5, named by direction and sample, and scored by the size of the change."""
    return "".join(
        f"{row.chrom}\t{row.start - 1}\t{row.end}\t{'hyper' if row.delta_beta > 0 else 'hypo'}:"
        f"{row.sample.replace(' ', '_')}\t{round(1000 * abs(row.delta_beta))}\n"
        for row in regions.itertuples()
    )
