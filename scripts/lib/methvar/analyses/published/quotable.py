"""The result tables and columns that a figure may quote, so that a slip shows before any job."""

from methvar.engine.methods.registry import METHODS

_COLUMNS = {
    "comparisons/summary.tsv": (
        "method tested selected chance_median chance_95 global_p significant "
        "significant_hypervariable significant_both_scales selected_without_it"
    ),
    "comparisons/hits.tsv": "method class type significant",
    "comparisons/overlap.tsv": "method against top shared expected low high p",
    "comparisons/probes.tsv.gz": " ".join(
        f"{method}_{verdict}" for method in METHODS for verdict in ("selected", "significant")
    ),
    "progression/ppv.tsv": (
        "later method direction top n ppv low high baseline ppv_published shuffled_p"
    ),
    "field_defects/validation.tsv": (
        "comparison auc low high auc_random wilcoxon_p probes higher equal lower"
    ),
    "field_defects/later.tsv": (
        "later class probes n progress t_median wilcoxon_p wilcoxon_p_published"
    ),
    "field_defects/pairs.tsv": "class probes pairs gaining unchanged reversing paired_p",
    "field_defects/clinical.tsv": "role cohort column score patients statistic p q",
    "field_defects/survival.tsv": (
        "role cohort score model patients events hr low high p q p_published ph_p"
    ),
    "modules/modules.tsv": "gene size p p_published significant selected_published",
    "promoters/promoters.tsv": "gene level p q call call_published direction",
    "promoters/replication.tsv": "cohort gene level mean_distance nearest same_direction",
    "classifiers/metrics.tsv": "evaluation model level metric value low high",
    "classifiers/cpgs.tsv": "level candidate kind",
    "simulations/rates.tsv": "experiment scenario samples method measure at value low high",
}
QUOTABLE = {table: columns.split() for table, columns in _COLUMNS.items()}
