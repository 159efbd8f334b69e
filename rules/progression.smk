# Needs the stores of a discovery and its later comparisons. Makes the table of PPVs.


rule progression:
    input:
        stores=stores_of("progression"),
    output:
        **tables_of("progression"),
    log:
        OUT / "logs" / "progression" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(800),
        runtime=minutes(20),
    params:
        settings=settings_of("progression"),
        stages=planned("progression", "stages"),
        seed=study["seed"],
        code=code_hash("progression.py"),
    script:
        "../scripts/progression.py"
