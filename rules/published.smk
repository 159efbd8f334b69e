# Needs the tables that a paper's figures quote. Makes the table that sets the two side by side.


rule published:
    input:
        get_quoted_tables,
    output:
        **in_folder("published", "figures.tsv", "facts.json"),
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
        settings=lambda wildcards: study["published"][wildcards.name],
        code=code_hash("published.py"),
    script:
        "../scripts/published.py"


TABLES["published"] = rules.published.output
