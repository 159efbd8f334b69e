"""The feature's tables and their columns."""

from methvar.io.results import Tables

TABLES = Tables(
    {
        "samples.tsv": (
            "sample ... undetected few_beads failed_share conversion removed ... missing_share "
            "x_probes x_low_end density_distance x_ratio y_ratio predicted_sex stated_sex flags"
        ),
        "identity.tsv": "first second snps agreement verdict",
        "components.tsv": "sample ...",
        "associations.tsv": "column test component p q",
    },
    text="file removed flags",
    never_missing="sample first second column",
)
# Of the data before any filter, so the job that makes the store writes them.
MEASURED_TABLES = Tables(
    {
        "measurements.tsv": (
            "sample ... undetected few_beads failed_share conversion removed ... missing_share "
            "x_probes x_unmethylated other_unmethylated x_half other_half x_low_end y_definite"
        ),
        "densities.tsv": "sample ...",
        "genotypes.tsv": "sample ...",
        "removed_probes.tsv.gz": "probe reason",
    },
    text="sample file removed probe",
    others=(),
)
