"""Error rates and power of the search for regions, beside DMRcate, dmrff and bumphunter.

python -m benchmarks.de_novo_accuracy [--fresh NULLS PLANTED] [--seed N]

A run is a random split of one real group, left alone or given simulated regions. By default these
are the 130 runs of ../shared/regions, on which the peers were measured. `--fresh` draws so many new
ones for each cohort and group size, in the same way.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import methvar
from methvar.stats.arrays import Array
from methvar.stats.scales import beta_to_m, m_to_beta

SHARED = Path(__file__).parents[2] / "shared"
KINDS = ["shift_m", "shift_beta", "outlier"]
_LOWEST, _HIGHEST = 0.001, 0.999


class Run(NamedTuple):
    """`planted` has `kind`, `chrom`, `start`, `end`, and lists of `carriers` and their `effect`."""

    pool: str
    cohort: str
    group: str
    reference: list[str]
    case: list[str]
    planted: pd.DataFrame


def _read(path: str, **options: Any) -> pd.DataFrame:
    return pd.read_csv(SHARED / path, sep="\t", **options)


@cache
def _pool(cohort: str, group: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The group's complete probes on the autosomes, and their places, in order."""
    sheet = _read(f"data/cohorts/{cohort}/samples.tsv", index_col=0)
    betas = _read(f"data/cohorts/{cohort}/betas.tsv.gz", index_col=0)
    betas = betas[sheet.index[sheet["group"] == group]].dropna().clip(_LOWEST, _HIGHEST)
    places = _read("data/annotation/hm450_hg19.tsv.gz", index_col=0)[["chrom", "pos"]]
    places = places[places.index.isin(betas.index) & places["chrom"].str.fullmatch(r"chr\d+")]
    places = places.astype({"pos": int}).sort_values(["chrom", "pos"])
    return betas.loc[places.index], places


def published_runs() -> dict[str, Run]:
    planted = _read("regions/planted.tsv", dtype={"effect": str, "carriers": str})
    planted["effect"] = [np.array(x.split(","), float) for x in planted["effect"]]
    planted["carriers"] = planted["carriers"].str.split(",")
    return {
        name: Run(
            *row[["pool", "cohort", "group"]],
            *row[["reference", "case"]].str.split(","),
            planted[planted["run"] == name],
        )
        for name, row in _read("regions/runs.tsv", index_col=0).iterrows()
    }


def _fresh_regions(run: Run, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """As many of each kind as the run has, of 3 to 10 probes, and no two within 1,000 bases."""
    betas, places = _pool(run.cohort, run.group)
    means = betas[run.reference + run.case].mean(axis=1).to_numpy()
    gaps = places.groupby("chrom")["pos"].diff().fillna(np.inf).to_numpy()
    near, far, taken = np.cumsum(gaps > 500), np.cumsum(gaps > 1000), set()
    for kind in sorted(run.planted["kind"]):
        while True:
            own = np.flatnonzero(near == rng.integers(near[-1]) + 1)
            size = min(rng.integers(3, 11), len(own))
            own = own[rng.integers(len(own) - size + 1) :][:size]
            is_low = means[own].mean() <= 0.5
            fits = kind != "outlier" or (is_low and means[own].max() <= 0.7)
            if size >= 3 and fits and far[own[0]] not in taken:
                break
        taken.add(far[own[0]])
        carriers = rng.permutation(run.case)[: round(rng.uniform(0.15, 0.2) * len(run.case))]
        effects = {
            "shift_m": rng.choice([0.5, -0.5]),
            "shift_beta": 0.04 if is_low else -0.04,
            "outlier": rng.uniform(0.2, 0.3, len(carriers)),
        }
        (chrom, start), (_, end) = places.iloc[own[[0, -1]]].to_numpy()
        place = {"chrom": chrom, "start": start, "end": end}
        yield place | {"kind": kind, "carriers": list(carriers), "effect": effects[kind]}


def fresh_runs(nulls: int, planted: int, seed: int) -> Iterator[Run]:
    rng = np.random.default_rng(seed)
    models = {(x.pool, len(x.case)): x for x in published_runs().values() if len(x.planted)}
    for (_, size), model in models.items():
        for at in range(nulls + planted):
            ids = list(rng.permutation(_pool(model.cohort, model.group)[0].columns))
            run = model._replace(reference=ids[:size], case=ids[size : 2 * size])
            regions = pd.DataFrame(_fresh_regions(run, rng)) if at >= nulls else run.planted[:0]
            yield run._replace(planted=regions)


def betas_of(run: Run) -> pd.DataFrame:
    betas, places = _pool(run.cohort, run.group)
    betas = betas[run.reference + run.case].copy()
    for region in run.planted.itertuples():
        own = (places["chrom"] == region.chrom) & places["pos"].between(region.start, region.end)
        if region.kind == "shift_m":
            betas.loc[own, run.case] = m_to_beta(
                beta_to_m(betas.loc[own, run.case]) + region.effect
            )
        else:
            who = region.carriers if region.kind == "outlier" else run.case
            betas.loc[own, who] = betas.loc[own, who].to_numpy() + region.effect
    return betas.clip(_LOWEST, _HIGHEST)


def _overlaps(calls: pd.DataFrame, planted: pd.DataFrame) -> Array:
    chrom, start, end = (calls[[name]].to_numpy() for name in ("chrom", "start", "end"))
    alike = chrom == planted["chrom"].to_numpy()
    return alike & (start <= planted["end"].to_numpy()) & (end >= planted["start"].to_numpy())


def outcomes(run: Run) -> list[dict[str, Any]]:
    """In the columns of the peers' outcomes.tsv."""
    betas, rows = betas_of(run), []
    samples = pd.DataFrame({"side": np.repeat(["a", "b"], len(run.case))}, betas.columns)
    cohort = methvar.Cohort(betas, samples, annotation=_pool(run.cohort, run.group)[1])
    found = methvar.find_regions(cohort, group="side", reference="a", case="b", permutations=200)
    for test in ("mean", "variability"):
        overlaps = _overlaps(found.query("test == @test and significant"), run.planted)
        row = {"setting": f"{run.pool}{len(run.case)}", "caller": f"methvar_{test}"}
        row |= {"calls": len(overlaps), "false": (~overlaps.any(axis=1)).sum()}
        for kind in KINDS:
            own = overlaps[:, run.planted["kind"] == kind].any(axis=0)
            row |= {f"found_{kind}": own.sum(), f"planted_{kind}": len(own)}
        rows.append(row)
    return rows


def rates(table: pd.DataFrame) -> pd.Series:
    """Of one caller's runs, in per cent."""
    is_null, total = table["planted_outlier"] == 0, table.sum(numeric_only=True)
    shares = {
        "nulls with a call": (table["calls"] > 0)[is_null].mean(),
        "true FDR": (table["false"] / table["calls"].clip(lower=1))[~is_null].mean(),
        "shifts found": total.filter(like="found_shift").sum()
        / total.filter(like="planted_shift").sum(),
        "outliers found": total["found_outlier"] / total["planted_outlier"],
    }
    return pd.Series({x: 100 * y for x, y in shares.items()} | {"most false": table["false"].max()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fresh", type=int, nargs=2, metavar=("NULLS", "PLANTED"))
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    runs = fresh_runs(*given.fresh, given.seed) if given.fresh else published_runs().values()
    with ProcessPoolExecutor() as pool:
        own = pd.DataFrame(row for rows in pool.map(outcomes, runs, chunksize=10) for row in rows)
    table = own if given.fresh else pd.concat([own, _read("regions/outcomes.tsv")])
    for rows, by in ((table, ["caller"]), (own, ["caller", "setting"])):
        print(rows.groupby(by).apply(rates).round(1).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
