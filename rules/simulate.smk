# Needs only settings. Makes the files of a simulated cohort, which are then read like a user's.


rule simulate_cohort:
    output:
        **in_folder(
            "simulated", "betas.tsv.gz", "samples.tsv", "annotation.tsv", "tss.tsv", "truth.tsv"
        ),
        **in_folder("simulated", "gene_sets.gmt", "sites.bed", "network.tsv"),
    log:
        OUT / "logs" / "simulate_cohort" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: attempt
        * (600 + study["cohorts"][wildcards.name]["simulated"]["probes"] // 700),
        runtime=lambda wildcards, attempt: attempt * (30 + simulated_values(wildcards) // 10**7),
    params:
        size=lambda wildcards: study["cohorts"][wildcards.name]["simulated"],
        seed=study["seed"],
        code=code_hash("simulate_cohort.py"),
    script:
        "../scripts/simulate_cohort.py"
