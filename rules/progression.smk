# Needs the stores of a discovery and its later comparisons. Makes the table of PPVs.


rule progression:
    input:
        get_stage_stores,
    output:
        **in_folder("progression", "ppv.tsv", "facts.json"),
    log:
        OUT / "logs" / "progression" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(800),
        runtime=minutes(20),
    params:
        settings=lambda wildcards: study["progression"][wildcards.name],
        stages=get_stages,
        seed=study["seed"],
        code=code_hash("progression.py"),
    script:
        "../scripts/progression.py"


TABLES["progression"] = rules.progression.output
