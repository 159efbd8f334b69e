"""The feature's tables and their columns."""

from methvar.io.results import Tables

TABLES = Tables(
    {
        "figures.tsv": "figure what paper at table measure value reason",
    },
)
