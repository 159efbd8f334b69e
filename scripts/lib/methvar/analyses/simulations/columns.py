"""The feature's tables and their columns."""

from methvar.io.results import Tables

TABLES = Tables(
    {
        "rates.tsv": "experiment scenario samples method measure ... value low high runs ...",
        "examples.tsv": "scenario ...",
    },
)
