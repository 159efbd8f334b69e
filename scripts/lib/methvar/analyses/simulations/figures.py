"""The figures of a simulation: what its data look like, its errors and its power."""

from matplotlib.figure import Figure

from methvar.analyses.simulations import figures_arrays as simulated_arrays
from methvar.analyses.simulations import figures_methylight as simulated_methylight
from methvar.io.results import Results


def _draw(figure: str, results: Results) -> Figure:
    on_arrays = results.facts["settings"]["study"] != "methylight"
    return getattr(simulated_arrays if on_arrays else simulated_methylight, figure)(results)


def model(results: Results) -> Figure:
    return _draw("model", results)


def errors(results: Results) -> Figure:
    return _draw("errors", results)


def power(results: Results) -> Figure:
    return _draw("power", results)
