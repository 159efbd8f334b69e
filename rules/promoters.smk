# Needs an annotated store, and any to replicate in. Makes the tables of specific promoters.


rule promoters:
    input:
        stores=lambda wildcards: cohort_stores(study["promoters"][wildcards.name], "replicate"),
    output:
        **in_folder(
            "promoters",
            "promoters.tsv",
            "probes.tsv.gz",
            "markers.tsv",
            "chance.tsv",
            "coverage.tsv",
            "shapes.tsv",
            "parametric.tsv",
            "overlap.tsv",
            "replication.tsv",
            "replication_probes.tsv",
            "loci.tsv.gz",
            "heat_map.tsv.gz",
            "facts.json",
        ),
    log:
        OUT / "logs" / "promoters" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(1000),
        runtime=minutes(20),
    params:
        settings=lambda wildcards: study["promoters"][wildcards.name],
        seed=study["seed"],
        code=code_hash("promoters.py"),
    script:
        "../scripts/promoters.py"


TABLES["promoters"] = rules.promoters.output
