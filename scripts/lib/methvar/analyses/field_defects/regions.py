"""Runs of neighbouring probes at which one sample deviates from the controls.

They rest on no selection, so the left-out controls are a fair measure of chance.
"""

import numpy as np
import pandas as pd

from methvar.analyses.field_defects.columns import REGION_TABLES
from methvar.analyses.field_defects.eligible import covariates_of, eligible
from methvar.analyses.field_defects.settings import FieldDefectsSettings, OutlierRegions
from methvar.engine.stages import Stage
from methvar.progress import in_parallel
from methvar.stats.arrays import Array, by_sample, quietly
from methvar.stats.blocks import block_rows
from methvar.stats.deviation import deviations, predictable
from methvar.stats.linear import LeastSquares, independent
from methvar.stats.means import rank_sum_p
from methvar.stats.tails import f_tail


def _samples(discovery: Stage, laters: list[Stage]) -> pd.DataFrame:
    """The discovery's controls, then every eligible case of the comparisons in its cohort."""
    design = discovery.design
    parts = [design.samples[design.codes == 0].assign(group=design.labels[0], control=True)]
    for stage in (discovery, *laters):
        if stage.store.folder == discovery.store.folder:
            design = eligible(stage).design
            cases = design.samples[design.codes == 1]
            parts.append(cases.assign(group=design.labels[1], control=False))
    table = pd.concat(parts).rename_axis("sample").reset_index()
    return table.drop_duplicates("sample", ignore_index=True)


def _adjustable(discovery: Stage, samples: pd.DataFrame) -> tuple[pd.DataFrame, Array]:
    """The samples that have the covariates and controls in their batch, and their covariates."""
    known, covariates = covariates_of(discovery, pd.Index(samples["sample"]))
    usable = predictable(covariates, samples["control"].to_numpy()[known])
    return samples[known][usable], independent(covariates[usable])


def _clusters(probes: pd.DataFrame, rule: OutlierRegions) -> pd.DataFrame:
    """The probes, in order of position, whose chain of close neighbours is long enough."""
    if "pos" not in probes:
        return pd.DataFrame(columns=["chrom", "pos", "cluster"])
    placed = probes[["chrom", "pos"]].dropna().astype({"pos": int}).sort_values(["chrom", "pos"])
    apart = (placed["chrom"] != placed["chrom"].shift()) | (placed["pos"].diff() > rule.max_gap)
    placed["cluster"] = apart.cumsum()
    return placed[placed.groupby("cluster")["pos"].transform("size") >= rule.min_probes]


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


@quietly
def _count_p(counts: pd.Series, case: Array, covariates: Array) -> float:
    """Wilcoxon's test. Errors in the covariates' slopes give more regions to samples with extreme
    covariates, so the ranks must also differ in a regression on those."""
    p = rank_sum_p(counts.to_numpy(), case)
    if np.isnan(p) or covariates.shape[1] == 1:
        return p
    ranks = counts.rank().to_numpy()[:, None]
    fit = LeastSquares(np.c_[covariates, case], np.ones(ranks.shape, bool)).fit(ranks)
    return max(p, f_tail(fit.explained / fit.s2, 1, fit.df)[0])


def outlier_regions(
    stages: dict[str, Stage], settings: FieldDefectsSettings, threads: int = 1
) -> dict[str, pd.DataFrame]:
    discovery, rule = stages[settings.discovery], settings.regions
    everyone = _samples(discovery, [stages[name] for name in settings.later])
    samples, covariates = _adjustable(discovery, everyone)
    probes, control = _clusters(discovery.store.annotation, rule), samples["control"].to_numpy()

    def search(block: pd.DataFrame) -> pd.DataFrame:
        values = discovery.store.values_at(block.index.to_numpy(), samples["column"].to_numpy())
        found = deviations(by_sample(values), control, covariates, rule.p)
        is_outlier = (found.hits == 1) & (np.abs(found.steps) >= rule.min_delta)
        steps = np.where(is_outlier, found.steps, 0)
        sample, first, last, mean = _runs(steps, block["cluster"].to_numpy(), rule.min_probes)
        chrom, pos = block["chrom"].to_numpy(), block["pos"].to_numpy()
        places = {"chrom": chrom[first], "start": pos[first], "end": pos[last]}
        return samples.iloc[sample].assign(**places, probes=last - first + 1, delta_beta=mean)

    blocks = np.searchsorted(probes["cluster"], probes["cluster"]) // block_rows(len(samples))
    found = in_parallel(search, [block for _, block in probes.groupby(blocks)], threads, "regions")
    regions = REGION_TABLES.stacked("regions.tsv", found)
    regions = regions.sort_values(["chrom", "start"], kind="stable")
    counts = samples["sample"].map(regions["sample"].value_counts()).fillna(0)

    rates, first = [], ~samples.duplicated(["group", "patient"])
    for group, listed in everyone.groupby("group", sort=False) if len(probes) else []:
        own = samples["group"] == group
        tested, found_in = control | (own & first), counts[own]
        p = _count_p(counts[tested], ~control[tested], covariates[tested])
        sizes = [own.sum(), len(listed) - own.sum(), len(probes)]
        rates.append([group, *sizes, (found_in > 0).sum(), found_in.mean(), p])
    searched = samples.assign(regions=counts) if len(probes) else None
    return {
        "regions": regions,
        "region_counts": REGION_TABLES.frame("region_counts.tsv", searched),
        "region_rates": REGION_TABLES.frame("region_rates.tsv", rates),
    }


def bed_text(regions: pd.DataFrame) -> str:
    """BED5, named by direction and sample, and scored by the size of the change."""
    return "".join(
        f"{row.chrom}\t{row.start - 1}\t{row.end}\t{'hyper' if row.delta_beta > 0 else 'hypo'}:"
        f"{row.sample.replace(' ', '_')}\t{round(1000 * abs(row.delta_beta))}\n"
        for row in regions.itertuples()
    )
