# Needs a comparison's store, with positions. Makes its regions of different mean or variability.


rule de_novo:
    input:
        stores=stores_of("de_novo"),
    output:
        **tables_of("de_novo"),
    log:
        OUT / "logs" / "de_novo" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 4
    resources:
        mem_mb=memory(600),
        runtime=minutes(30),
    params:
        settings=settings_of("de_novo"),
        seed=study["seed"],
        code=code_hash("de_novo.py"),
    script:
        "../scripts/de_novo.py"
