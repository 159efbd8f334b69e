"""A simulation in plain sentences."""

import pandas as pd

from methvar.analyses.methylight.methods import TITLES
from methvar.io.results import Results
from methvar.render.findings import Findings
from methvar.render.words import count, percent, plural, series

_NO_POWER = 0.01


def rate(value: float) -> str:
    return "NA" if pd.isna(value) else f"{value:.2%}" if 0 < value < 0.01 else f"{value:.1%}"


def _by_method(rates: pd.DataFrame, query: str) -> str:
    return series(f"{row.method} {rate(row.value)}" for row in rates.query(query).itertuples())


def _variability(rates: pd.DataFrame) -> list[str]:
    size = rates["samples"].max()
    rates, planted = rates[rates["samples"] == size], rates["scenario"].unique()[1:]
    sentences = [
        f"Sensitivity to {kind}: {_by_method(rates, f'scenario == {kind!r}')}." for kind in planted
    ]
    errors = _by_method(rates, "measure == 'fdr'")
    return [*sentences, f"True FDR, with {size} samples a group: {errors}."]


def _diffvar(rates: pd.DataFrame) -> list[str]:
    nulls = {
        "no outliers": "without outliers",
        "outliers": "with one outlier in 2% of the CpGs",
        "resampled": "between random groups of the cohort's samples",
    }
    strictest = rates.query("experiment == 'unchanged' and at == 0.001")
    sentences = [
        f"CpGs at p < 0.001 {words}, where 0.10% should be: {_by_method(rows, 'runs > 0')}."
        for scenario, words in nulls.items()
        if len(rows := strictest[strictest["scenario"] == scenario])
    ]
    grid = rates.query("experiment == 'sizes' and scenario == 'fivefold'")
    size = min(grid["samples"], key=lambda size: abs(size - 20))
    power, fdr = (
        _by_method(grid, f"samples == {size} and measure == {x!r}") for x in ("power", "fdr")
    )
    return [
        *sentences,
        f"Power for a fivefold variance, with {size} samples a group: {power}. True FDR: {fdr}.",
    ]


def _powers(rows: pd.DataFrame) -> str:
    return "; ".join(
        f"{percent(row.value)} for {TITLES[str(row.method)]}"
        + ("" if pd.isna(row.published) else f" (published {percent(row.published)})")
        for row in rows.itertuples()
    )


def _range(rows: pd.DataFrame) -> str:
    return f"{rows['value'].min():.1%} to {rows['value'].max():.1%}"


def _methylight(rates: pd.DataFrame) -> list[str]:
    rates, sentences = rates.dropna(subset="value"), []
    for size, rows in rates[rates["measure"] == "false_positive_rate"].groupby("samples"):
        weighted = rows["method"].str.startswith("wls")
        parts = {"without weights": rows[~weighted], "with weights": rows[weighted]}
        ranges = series(f"{_range(part)} {kind}" for kind, part in parts.items() if len(part))
        sentences.append(
            f"With {size} samples a group, false-positive rates at a nominal 5% were {ranges}. "
            f"Each is uncertain by about {(rows['high'] - rows['low']).median() / 2:.1%}."
        )
    # The paper's size if it was run, and its six methods.
    published = rates.loc[rates["published"].notna(), "samples"]
    size = (published if len(published) else rates["samples"]).max()
    rates = rates[(rates["samples"] == size) & ~rates["method"].str.fullmatch("wls_._log")]
    stated = rates[(rates["experiment"] == "power") & (rates["scenario"] == "a.i")]
    return [
        *sentences,
        f"Power in scenario a.i, with means 0.20 and 0.27 and {size} samples a group: "
        f"{_powers(stated)}.",
        "The paper's means are rounded. With 0.26 for 0.27: "
        f"{_powers(rates[rates['experiment'] == 'rounding'])}.",
    ]


def _planner(results: Results) -> list[str]:
    settings, (best, *others) = results.facts["settings"], results.facts["plan"]

    def outcome(row: dict) -> str:
        interval = f"{percent(row['low'])} to {percent(row['high'])}"
        return (
            f"power {percent(row['power'])}, 95% interval {interval}; true FDR {rate(row['fdr'])}"
        )

    planted = (
        f"the CpGs at which {percent(settings['carriers'])} of cases change by "
        f"{settings['effect']:g} in β"
    )
    aim = f"{percent(settings['power'])} of {planted}"
    if best["enough"]:
        first = f"To call {aim} significant, use {best['method']} with {count(best['samples'])}"
        first += f" samples a group ({outcome(best)}). "
        if best["samples"] == settings["samples"][0]:
            first += "No smaller size was tried, and one may do."
        else:
            first += "No smaller size that was tried will do."
    elif best["power"] < _NO_POWER:
        first = f"With {count(best['samples'])} samples a group, no method calls even 1% of"
        return [f"{first} {planted} significant. Try larger sizes."]
    else:
        first = f"No size up to {count(best['samples'])} a group calls {aim} significant within the"
        first += f" FDR. The most powerful is {best['method']} ({outcome(best)}). Try larger sizes."
    reach = [f"{row['method']} {count(row['samples'])}" for row in others if row["enough"]]
    short = [f"{row['method']} ({percent(row['power'])})" for row in others if not row["enough"]]
    return [
        first,
        *([f"Samples a group that the others need: {series(reach)}."] if reach else []),
        *([f"Short of the power or the FDR at every size: {series(short)}."] if short else []),
    ]


def headline(results: Results) -> list[str]:
    """The main sentences, which always give the error rate beside the power."""
    said = sentences(results)
    return {
        "variability": said[-2:],
        "diffvar": said[-1:],
        "methylight": said[-3:-1],
        "planner": said[:1],
    }[results.facts["settings"]["study"]]


def sentences(results: Results) -> list[str]:
    study = results.facts["settings"]["study"]
    if study == "planner":
        return _planner(results)
    papers = {"variability": _variability, "diffvar": _diffvar, "methylight": _methylight}
    return papers[study](results.table("rates.tsv"))


def findings(results: Results) -> Findings:
    settings, noise = results.facts["settings"], results.facts.get("noise")
    about, caveats = f"Simulated, {plural(settings['runs'], 'run')}", []
    if noise:
        samples = f"{noise['samples']} {'simulated ' * noise['simulated']}samples"
        about += f"; noise from {samples} of {settings['cohort']}"
        if settings["study"] == "planner" and 2 * settings["samples"][-1] > noise["samples"]:
            caveats.append(
                f"Groups of over {noise['samples'] // 2} reuse these samples. New samples would "
                "bring rare outliers that these lack, so the sizes are, if anything, too small."
            )
    return Findings(
        title=f"simulation of {results.facts['kind']}",
        heading=f"Simulation {results.name}",
        about=f"{about}.",
        caveats=caveats,
        headline=headline(results),
        details=sentences(results),
    )
