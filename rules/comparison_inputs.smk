# The inputs of the comparisons' rules. `snakemake --lint` wants them apart from rules.


def get_comparison_parts(wildcards):
    """The number of probes is not known until the store is made, so it goes by the samples."""
    samples = study["wiring"][study["comparisons"][wildcards.name]["cohort"]]["samples"]
    parts = -(-samples // study["scatter"]["samples_per_range"])
    if parts < 2:
        return {}
    ranges = expand(
        rules.permute.output, name=wildcards.name, part=range(1, parts + 1), parts=parts
    )
    return {"observed": rules.observe.output[0].format(name=wildcards.name), "ranges": ranges}
