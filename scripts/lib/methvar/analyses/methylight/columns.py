"""The feature's tables and their columns."""

from methvar.io.results import Tables

TABLES = Tables(
    {
        "markers.tsv": (
            "marker method scale n estimate low high se t df p q shuffled_p shuffled_q "
            "chance_rate significant p_published dna_adjusted individuals mean_reference "
            "mean_case zeros above_100 no_variance not_tested"
        ),
        "fits.tsv": "marker method scale n estimate low high se t df p q",
        "pmr.tsv": "marker sample group pmr dna ...",
        "curves.tsv": "plate marker slope intercept efficiency r_squared standards",
    },
    text="group plate",
    never_missing="marker sample",
)
