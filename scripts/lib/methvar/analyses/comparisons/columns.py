"""The feature's tables and their columns."""

from methvar.io.results import Tables

TABLES = Tables(
    {
        "probes.tsv.gz": (
            "probe ... status n_reference n_case mean_reference delta_beta log2_var_ratio "
            "log2_var_ratio_m ... diffvar_stat diffvar_p diffvar_q diffvar_rank diffvar_selected "
            "diffvar_perm_fdr diffvar_significant ... limma_stat limma_p limma_q limma_rank "
            "limma_selected limma_perm_fdr limma_significant ..."
        ),
        "hits.tsv": (
            "method rank probe class ... n_reference n_case mean_reference delta_beta "
            "log2_var_ratio log2_var_ratio_m ... stat p q perm_fdr significant"
        ),
        "top.tsv": (
            "method rank probe class ... n_reference n_case mean_reference delta_beta "
            "log2_var_ratio log2_var_ratio_m ... stat p q perm_fdr significant"
        ),
        "summary.tsv": (
            "method tested selected chance_median chance_95 global_p significant "
            "significant_hypervariable significant_both_scales significant_first_half "
            "significant_second_half permutations ... influential_sample selected_without_it"
        ),
        "chance.tsv": "shuffle ...",
        "overlap.tsv": "method against top shared expected low high p",
        "types.tsv": "type probes significant",
        "samples.tsv": "sample group ...",
        "profiles.tsv": "probe sample beta adjusted_beta ...",
    },
)
