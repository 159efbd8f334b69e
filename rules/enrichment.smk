# Needs a comparison's probes and its store. Makes the tables of where its hits lie.


rule enrichment:
    input:
        comparison=lambda wildcards: expand(
            rules.compare.output, name=entry("enrichment", wildcards)["settings"]["comparison"]
        ),
        searches=searches_of("enrichment"),
        store=stores_of("enrichment"),
        resources=planned("enrichment", "inputs"),
    output:
        **tables_of("enrichment"),
    log:
        OUT / "logs" / "enrichment" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(1000),
        runtime=minutes(20),
    params:
        settings=settings_of("enrichment"),
        files=planned("enrichment", "digest"),
        seed=study["seed"],
        code=code_hash("enrichment.py"),
    script:
        "../scripts/enrichment.py"
