"""Per-sample outlier regions in plain sentences."""

from methvar.io.results import Results
from methvar.render.words import count, number, p_value, series


def region_findings(results: Results) -> list[str]:
    rates = list(results.table("region_rates.tsv").itertuples())
    if not rates:
        return ["Outlier regions were not sought: that needs probes annotated as close neighbours."]
    controls, *cases = rates
    unsearched = [
        "Not searched for regions, for lack of covariates or of controls that share them: "
        f"{count(row.unsearched)} of the {row.group} samples."
        for row in rates
        if row.unsearched
    ]
    parts = [
        f"{count(row.with_a_region)} of {count(row.samples)} {row.group} samples (mean "
        f"{number(row.mean_regions, 1)}; p = {p_value(row.wilcoxon_p)})"
        for row in cases
        if row.samples
    ]
    if not parts:
        return unsearched
    return [
        f"Outlier regions of several neighbouring probes occur in {series(parts)}. The chance "
        f"level, from left-out controls, is {count(controls.with_a_region)} of "
        f"{count(controls.samples)} (mean {number(controls.mean_regions, 1)}).",
        *unsearched,
    ]
