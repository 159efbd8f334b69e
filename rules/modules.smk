# Needs a network, and the stores of a comparison and its later ones. Makes EpiMod's tables.


rule modules:
    input:
        stores=stores_of("modules"),
        resources=planned("modules", "inputs"),
    output:
        **tables_of("modules"),
    log:
        OUT / "logs" / "modules" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 8
    resources:
        mem_mb=memory(1000),
        runtime=minutes(30),
    params:
        settings=settings_of("modules"),
        stages=planned("modules", "stages"),
        files=planned("modules", "digest"),
        seed=study["seed"],
        code=code_hash("modules.py"),
    script:
        "../scripts/modules.py"
