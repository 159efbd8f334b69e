"""The feature's tables and their columns."""

from methvar.io.results import Tables

TABLES = Tables(
    {
        "regions.tsv.gz": (
            "set name chrom start end n_probes gene n_reference n_case mean_reference delta_beta "
            "log2_var_ratio log2_var_ratio_m scale_empirical scale_rank average_bartlett_stat "
            "average_bartlett_p average_bartlett_q average_bartlett_rank "
            "average_bartlett_selected average_bartlett_perm_fdr average_bartlett_significant "
            "average_ievora_stat average_ievora_p average_ievora_q average_ievora_rank "
            "average_ievora_selected average_ievora_perm_fdr average_ievora_significant "
            "average_diffvar_stat average_diffvar_p average_diffvar_q average_diffvar_rank "
            "average_diffvar_selected average_diffvar_perm_fdr average_diffvar_significant "
            "average_diffvar_coef average_joint_stat average_joint_p average_joint_q "
            "average_joint_rank average_joint_selected average_joint_perm_fdr "
            "average_joint_significant average_gamlss_stat average_gamlss_p average_gamlss_q "
            "average_gamlss_rank average_gamlss_selected average_gamlss_perm_fdr "
            "average_gamlss_significant average_gamlss_mean_stat average_gamlss_mean_p "
            "average_gamlss_mean_q average_limma_stat average_limma_p average_limma_q "
            "average_limma_rank average_limma_selected average_limma_perm_fdr "
            "average_limma_significant average_limma_coef brown_bartlett_stat brown_bartlett_p "
            "brown_bartlett_q brown_bartlett_rank brown_bartlett_selected brown_bartlett_perm_fdr "
            "brown_bartlett_significant brown_bartlett_p_published brown_bartlett_agreement "
            "brown_bartlett_direction brown_ievora_stat brown_ievora_p brown_ievora_q "
            "brown_ievora_rank brown_ievora_selected brown_ievora_perm_fdr "
            "brown_ievora_significant brown_ievora_p_published brown_ievora_agreement "
            "brown_ievora_direction brown_diffvar_stat brown_diffvar_p brown_diffvar_q "
            "brown_diffvar_rank brown_diffvar_selected brown_diffvar_perm_fdr "
            "brown_diffvar_significant brown_diffvar_p_published brown_diffvar_agreement "
            "brown_diffvar_direction brown_joint_stat brown_joint_p brown_joint_q "
            "brown_joint_rank brown_joint_selected brown_joint_perm_fdr brown_joint_significant "
            "brown_joint_p_published brown_joint_agreement brown_joint_direction "
            "brown_gamlss_stat brown_gamlss_p brown_gamlss_q brown_gamlss_rank "
            "brown_gamlss_selected brown_gamlss_perm_fdr brown_gamlss_significant "
            "brown_gamlss_p_published brown_gamlss_agreement brown_gamlss_direction "
            "brown_limma_stat brown_limma_p brown_limma_q brown_limma_rank brown_limma_selected "
            "brown_limma_perm_fdr brown_limma_significant brown_limma_p_published "
            "brown_limma_agreement brown_limma_direction"
        ),
        "hits.tsv": (
            "set approach method rank name chrom start end n_probes gene n_reference n_case "
            "mean_reference delta_beta log2_var_ratio log2_var_ratio_m class direction agreement "
            "p q perm_fdr significant"
        ),
        "top.tsv": (
            "set approach method rank name chrom start end n_probes gene n_reference n_case "
            "mean_reference delta_beta log2_var_ratio log2_var_ratio_m class direction agreement "
            "p q perm_fdr significant"
        ),
        "summary.tsv": (
            "set approach method tested selected chance_median chance_95 global_p significant "
            "significant_first_half significant_second_half permutations ..."
        ),
        "chance.tsv": ("set approach shuffle bartlett ievora diffvar joint gamlss limma"),
        "matched.tsv": (
            "set regions with_probes with_probes_if_moved too_large tested probes median_probes"
        ),
        "profiles.tsv": "locus set name chrom probe pos sample group beta",
    },
    others=("facts.json", "bed/"),
)
