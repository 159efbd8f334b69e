# Needs a table of PMR values or of wells. Makes the regressions of each marker.


rule methylight:
    output:
        **tables_of("methylight"),
    log:
        OUT / "logs" / "methylight" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=memory(800),
        runtime=minutes(20),
    params:
        settings=settings_of("methylight"),
        files=planned("methylight", "digest"),
        seed=study["seed"],
        code=code_hash("methylight.py"),
    script:
        "../scripts/methylight.py"
