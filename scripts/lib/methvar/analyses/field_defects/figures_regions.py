"""The figure of per-sample outlier regions."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from methvar.io.results import Results
from methvar.render.style import notice, panels, strips


def regions(results: Results) -> Figure:
    counts = results.table("region_counts.tsv")
    if counts.empty:
        return notice("Outlier regions need probes that are annotated as close neighbours.")
    figure, (axes,) = panels(1, 1, 2)
    strips(
        axes,
        results,
        [(str(name), part) for name, part in counts.groupby("group", sort=False)["regions"]],
    )
    axes.set_ylabel("Outlier regions per sample")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    return figure
