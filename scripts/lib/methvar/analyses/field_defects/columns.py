"""The feature's tables and their columns."""

from methvar.io.results import Tables

TABLES = Tables(
    {
        "probes.tsv": (
            "probe class ... control_mean control_sd frequency_control frequency_at_risk ..."
        ),
        "scores.tsv": (
            "cohort sample comparison role group burden probes z_hypervariable_hypermethylated "
            "z_hypervariable_hypomethylated z_hypovariable_hypermethylated "
            "z_hypovariable_hypomethylated compared burden_adjusted "
            "deviation_hypervariable_hypermethylated deviation_hypervariable_hypomethylated "
            "deviation_hypovariable_hypermethylated deviation_hypovariable_hypomethylated matched"
        ),
        "monte_carlo.tsv": "group test samples probes observed null_mean p_published p",
        "frequencies.tsv": "group hits probes",
        "validation.tsv": (
            "comparison auc low high auc_unadjusted auc_random auc_random_95 wilcoxon_p controls "
            "cases probes higher equal lower higher_random unscored sets empty_sets"
        ),
        "roc.tsv": "comparison false_positive_rate sensitivity",
        "held_out.tsv": "comparison sample case burden burden_unadjusted",
        "later.tsv": (
            "later class probes n progress t_05 t_25 t_median t_75 t_95 wilcoxon_p "
            "wilcoxon_p_published"
        ),
        "pairs.tsv": "class probes pairs gaining unchanged reversing mean_change paired_p",
        "heat_map.tsv.gz": "comparison role group sample burden ...",
        "pair_points.tsv.gz": "class before after",
        "locus.tsv": "probe selected pos chrom stage group mean low high",
    },
    text="chrom gene flags class matched comparison",
    never_missing="probe cohort sample later group",
)
OUTCOME_TABLES = Tables(
    {
        "clinical.tsv": (
            "set role cohort column score headline patients left_out left_out_why test statistic "
            "p q reason"
        ),
        "clinical_points.tsv": "set role cohort column score sample score_value value level",
        "survival.tsv": (
            "set role cohort score headline model patients left_out left_out_why events column "
            "terms cut sd hr low high chi2 p q p_published ph_p ph_global_p midpoint hr_early "
            "hr_late reason"
        ),
        "survival_groups.tsv": "set sample score_value group time event",
        "kaplan_meier.tsv": "set group time at_risk events censored survival se low high",
    },
    text="column level",
    never_missing="set cohort sample",
    others=("outcome.json",),
)
REGION_TABLES = Tables(
    {
        "regions.tsv": "sample group chrom start end probes delta_beta",
        "region_counts.tsv": "sample group regions",
        "region_rates.tsv": (
            "group samples unsearched searched_probes with_a_region mean_regions wilcoxon_p"
        ),
    },
    never_missing="sample group chrom",
    others=("regions.bed",),
)
