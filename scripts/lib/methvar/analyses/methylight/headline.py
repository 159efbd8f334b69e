"""Which method leads. This depends on the numbers of individuals alone, never on a result."""

from methvar.analyses.comparison.design import Settings

# From these sizes up, WLS-Q gave under 6% false positives in every null scenario of the
# simulation. WLS-W is no more powerful, and needs more samples to do the same.
FEWEST_INDIVIDUALS = 50
FEWEST_PER_BIN = 10
FEWEST_PER_GROUP = 15


def fewest_individuals(settings: Settings) -> int:
    return max(FEWEST_INDIVIDUALS, FEWEST_PER_BIN * settings["bins"])


def headline(individuals: int, smaller_group: int, has_dna: bool, settings: Settings) -> str:
    enough = individuals >= fewest_individuals(settings) and smaller_group >= FEWEST_PER_GROUP
    method = "wls_q" if has_dna and enough else "ols"
    return f"{method}_log" if settings["scale"] == "log" else method
