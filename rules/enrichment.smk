# Needs a comparison's probes and its store. Makes the tables of where its hits lie.


rule enrichment:
    input:
        unpack(get_enrichment_inputs),
    output:
        **in_folder(
            "enrichment",
            "hit_lists.tsv",
            "probe_sets.tsv",
            "shifts.tsv",
            "densities.tsv",
            "gene_sets.tsv.gz",
            "explained.tsv",
            "manhattan.tsv.gz",
            "resources.tsv",
            "facts.json",
        ),
    log:
        OUT / "logs" / "enrichment" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(1000),
        runtime=minutes(20),
    params:
        settings=lambda wildcards: without(
            study["enrichment"][wildcards.name], "network", "modules"
        ),
        seed=study["seed"],
        code=code_hash("enrichment.py"),
    script:
        "../scripts/enrichment.py"


TABLES["enrichment"] = rules.enrichment.output
