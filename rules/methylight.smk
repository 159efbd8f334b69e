# Needs a table of PMR values or of wells. Makes the regressions of each marker.

from methvar.config.methylight import files as methylight_files


rule methylight:
    input:
        lambda wildcards: methylight_files(study["methylight"][wildcards.name]),
    output:
        **in_folder("methylight", "markers.tsv", "fits.tsv", "pmr.tsv", "curves.tsv", "facts.json"),
    log:
        OUT / "logs" / "methylight" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    resources:
        mem_mb=memory(800),
        runtime=minutes(20),
    params:
        settings=lambda wildcards: study["methylight"][wildcards.name],
        seed=study["seed"],
        code=code_hash("methylight.py"),
    script:
        "../scripts/methylight.py"


TABLES["methylight"] = rules.methylight.output
