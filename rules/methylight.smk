# Needs a table of PMR values or of wells. Makes the regressions of each marker.


rule methylight:
    output:
        **in_folder("methylight", "markers.tsv", "fits.tsv", "pmr.tsv", "curves.tsv", "facts.json"),
    log:
        OUT / "logs" / "methylight" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=memory(800),
        runtime=minutes(20),
    params:
        settings=lambda wildcards: study["methylight"][wildcards.name],
        files=lambda wildcards: study["methylight_digests"][wildcards.name],
        seed=study["seed"],
        code=code_hash("methylight.py"),
    script:
        "../scripts/methylight.py"


TABLES["methylight"] = rules.methylight.output
