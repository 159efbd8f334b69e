"""Tests on probes x samples arrays, where NaN is a missing value. See docs/library.md."""

from methvar.stats.impute import impute_knn
from methvar.stats.joint import joint_score
from methvar.stats.likelihood import gamlss
from methvar.stats.means import welch
from methvar.stats.moderated import diffvar, limma
from methvar.stats.multiple import benjamini_hochberg, storey
from methvar.stats.outliers import ievora
from methvar.stats.projection import cell_fractions
from methvar.stats.ranks import brunner_munzel, kruskal_dunn
from methvar.stats.roc import delong_auc
from methvar.stats.scales import beta_to_m, m_to_beta
from methvar.stats.variance import bartlett, brown_forsythe, f_test

__all__ = [
    "bartlett",
    "benjamini_hochberg",
    "beta_to_m",
    "brown_forsythe",
    "brunner_munzel",
    "cell_fractions",
    "delong_auc",
    "diffvar",
    "f_test",
    "gamlss",
    "ievora",
    "impute_knn",
    "joint_score",
    "kruskal_dunn",
    "limma",
    "m_to_beta",
    "storey",
    "welch",
]
