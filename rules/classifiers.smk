# Needs the stores of the training, test and unlabelled cohorts. Makes the models and their tables.


rule classify:
    input:
        stores=stores_of("classifiers"),
    output:
        **tables_of("classifiers", "classify"),
    log:
        OUT / "logs" / "classify" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(1000),
        runtime=minutes(120),
    params:
        settings=settings_of("classifiers"),
        seed=study["seed"],
        code=code_hash("classify.py"),
    script:
        "../scripts/classify.py"
