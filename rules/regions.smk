# Needs a comparison's annotated store. Makes its tests of promoters, islands and BED intervals.


rule regions:
    input:
        stores=stores_of("regions"),
    output:
        **tables_of("regions"),
    log:
        OUT / "logs" / "regions" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 4
    resources:
        mem_mb=memory(800),
        runtime=minutes(30),
    params:
        settings=settings_of("regions"),
        files=planned("regions", "digest"),
        seed=study["seed"],
        code=code_hash("regions.py"),
    script:
        "../scripts/regions.py"
