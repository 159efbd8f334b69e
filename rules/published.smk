# Needs the tables that a paper's figures quote. Makes the table that sets the two side by side.


rule published:
    input:
        lambda wildcards: sorted(
            {OUT / x["table"] for x in entry("published", wildcards)["settings"]["figures"]}
        ),
    output:
        **tables_of("published"),
    log:
        OUT / "logs" / "published" / "{name}.log",
    localrule: True
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    params:
        settings=settings_of("published"),
        code=code_hash("published.py"),
    script:
        "../scripts/published.py"
