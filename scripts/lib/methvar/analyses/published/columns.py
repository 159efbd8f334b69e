"""The feature's table and its columns."""

from methvar.io.results import Tables

TABLES = Tables({"figures.tsv": "figure what paper at table measure value reason"})
