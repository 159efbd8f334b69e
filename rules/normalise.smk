# Needs a cohort's matrix and sample sheet. Makes its store, which every analysis reads.


rule store_cohort:
    input:
        unpack(get_cohort_sources),
    output:
        store_files("{name}"),
    log:
        OUT / "logs" / "store_cohort" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    resources:
        mem_mb=memory(400),
        runtime=minutes(10),
    params:
        source=lambda wildcards: study["cohorts"][wildcards.name]["source"],
        sample_id=lambda wildcards: study["cohorts"][wildcards.name].get("sample_id"),
        files=get_cohort_fingerprint,
        code=code_hash("store_cohort.py"),
    script:
        "../scripts/store_cohort.py"
