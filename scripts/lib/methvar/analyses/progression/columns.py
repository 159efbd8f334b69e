"""The feature's tables and their columns."""

from methvar.io.results import Tables

TABLES = Tables(
    {
        "ppv.tsv": (
            "later method direction top n ppv low high baseline ppv_published n_published "
            "ppv_shuffled shuffled_p"
        ),
    },
    never_missing="later",
)
