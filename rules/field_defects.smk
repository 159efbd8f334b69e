# Needs the stores of a discovery and of the comparisons and cohorts that follow it up.
# Makes each sample's scores, with their validation and progression.


rule field_defects:
    input:
        stores=stores_of("field_defects"),
    output:
        **tables_of("field_defects"),
    log:
        OUT / "logs" / "field_defects" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(800),
        runtime=minutes(20),
    params:
        settings=settings_of("field_defects", without=("clinical", "survival")),
        stages=planned("field_defects", "stages"),
        seed=study["seed"],
        code=code_hash("field_defects.py"),
    script:
        "../scripts/field_defects.py"


# The scores against clinical columns and survival.
rule field_outcome:
    input:
        stores=stores_of("field_defects"),
        scores=rules.field_defects.output.scores,
        facts=rules.field_defects.output.facts,
    output:
        **tables_of("field_defects", "field_outcome"),
    log:
        OUT / "logs" / "field_outcome" / "{name}.log",
    localrule: True
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=memory(600),
        runtime=minutes(10),
    params:
        settings=settings_of("field_defects", only=("discovery", "clinical", "survival")),
        patients=lambda wildcards: {
            name: study["cohorts"][name].get("patient")
            for name in entry("field_defects", wildcards)["cohorts"]
        },
        code=code_hash("field_outcome.py"),
    script:
        "../scripts/field_outcome.py"


# Each sample's outlier regions.
rule field_regions:
    input:
        stores=stores_of("field_defects"),
    output:
        **tables_of("field_defects", "field_regions"),
    log:
        OUT / "logs" / "field_regions" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(600),
        runtime=minutes(20),
    params:
        settings=settings_of("field_defects", only=("discovery", "later", "regions")),
        stages=planned("field_defects", "stages"),
        code=code_hash("field_regions.py"),
    script:
        "../scripts/field_regions.py"
