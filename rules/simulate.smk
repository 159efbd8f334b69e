# Needs only settings. Makes the files of a simulated cohort, which are then read like a user's.


rule simulate_cohort:
    output:
        betas=OUT / "simulated" / "{name}" / "betas.tsv.gz",
        samples=OUT / "simulated" / "{name}" / "samples.tsv",
        annotation=OUT / "simulated" / "{name}" / "annotation.tsv",
        tss=OUT / "simulated" / "{name}" / "tss.tsv",
        truth=OUT / "simulated" / "{name}" / "truth.tsv",
        gene_sets=OUT / "simulated" / "{name}" / "gene_sets.gmt",
        sites=OUT / "simulated" / "{name}" / "sites.bed",
        network=OUT / "simulated" / "{name}" / "network.tsv",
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
