# Needs a store, and what was measured in making it. Makes the cohort's quality control.


rule qc:
    input:
        rules.store_cohort.output,
        facts=OUT / "cohorts" / "{name}" / "store.json",
    output:
        **tables_of("qc"),
    log:
        OUT / "logs" / "qc" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    params:
        settings=settings_of("qc"),
        seed=study["seed"],
        code=code_hash("qc.py"),
    script:
        "../scripts/qc.py"
