# Needs an annotated store, and any to replicate in. Makes the tables of specific promoters.


rule promoters:
    input:
        stores=stores_of("promoters"),
        searches=searches_of("promoters"),
    output:
        **tables_of("promoters"),
    log:
        OUT / "logs" / "promoters" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(1000),
        runtime=minutes(20),
    params:
        settings=settings_of("promoters"),
        files=planned("promoters", "digest"),
        seed=study["seed"],
        code=code_hash("promoters.py"),
    script:
        "../scripts/promoters.py"
