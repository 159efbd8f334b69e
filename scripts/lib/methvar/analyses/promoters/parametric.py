"""What parametric tests and plain means would have said, by the shape of the groups' values."""

import numpy as np
import pandas as pd

from methvar.analyses.promoters.probes import ProbeFigures
from methvar.analyses.promoters.settings import PromoterRule
from methvar.stats import anova
from methvar.stats.arrays import Array, by_sample
from methvar.stats.means import welch
from methvar.stats.moments import Moments, group_moments
from methvar.stats.multiple import benjamini_hochberg
from methvar.stats.ranks import brunner_munzel, level_pairs
from methvar.stats.scales import beta_to_m

_NORMAL_GROUPS = ("none normal", "some normal", "all normal")


def _verdicts(
    name: str, shapes: Array, robust: Array, parametric: Array, tested: Array
) -> pd.DataFrame:
    normal = shapes == 0
    groups = pd.Categorical.from_codes(1 * normal.any(axis=0) + normal.all(axis=0), _NORMAL_GROUPS)
    table = {"comparison": name, "groups": groups, "both": robust & parametric}
    table |= {"robust_only": robust & ~parametric, "parametric_only": parametric & ~robust}
    return pd.DataFrame(table)[tested & (shapes >= 0).all(axis=0)]


def parametric_table(
    betas: Array, codes: Array, figures: ProbeFigures, rows: Array, rule: PromoterRule
) -> pd.DataFrame:
    """For the store's `rows`, whose values `betas` holds. Tests are on M, and sizes on beta."""

    tables = []

    def compare(name: str, shapes: Array, robust: Array, parametric: Array) -> None:
        found = [benjamini_hochberg(p) < rule.alpha for p in (robust, parametric)]
        tables.append(_verdicts(name, shapes, found[0], found[1], ~np.isnan(robust + parametric)))

    levels, m, shapes = len(figures.n), beta_to_m(betas), figures.shape_m[:, rows]
    moments = Moments(figures.n[:, rows], figures.m_mean[:, rows], figures.m_ss[:, rows])
    means = group_moments(by_sample(betas), codes).mean
    if levels > 2:
        compare("Kruskal-Wallis / ANOVA", shapes, figures.p[rows], anova.anova(moments).p)
    for pair, dunn in zip(level_pairs(levels), figures.pair_p[:, rows], strict=True):
        if levels > 2:
            # Tukey's p allows for the other pairs, so Dunn's gets Bonferroni's correction.
            dunn = np.minimum(dunn * len(figures.pair_p), 1)
            tukey = anova.tukey_p(anova.contrast(moments, *pair), levels)
            compare("Dunn / Tukey", shapes[pair], dunn, tukey)
        both = np.isin(codes, pair)
        two = m[:, both], codes[both] == pair[1]
        compare("Brunner-Munzel / t test", shapes[pair], brunner_munzel(*two).p, welch(*two).p)
        steps = [np.diff(x[pair], axis=0)[0] for x in (figures.trimean[:, rows], means)]
        by_trimean, by_mean = (np.abs(step).round(6) > rule.delta for step in steps)
        beta_shapes, tested = figures.shape_beta[:, rows][pair], ~np.isnan(steps[0])
        tables.append(_verdicts("trimean / mean", beta_shapes, by_trimean, by_mean, tested))
    grouped = pd.concat(tables).groupby(["comparison", "groups"], sort=False, observed=True)
    table = pd.concat([grouped.size().rename("contrasts"), grouped.sum()], axis=1).reset_index()
    return table.sort_values(["comparison", "groups"], ascending=[True, False])
