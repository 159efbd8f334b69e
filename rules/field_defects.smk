# Needs the stores of a discovery and of the comparisons and cohorts that follow it up.
# Makes each sample's scores, with their validation and progression.


rule field_defects:
    input:
        get_field_stores,
    output:
        **in_folder(
            "field_defects",
            "probes.tsv",
            "scores.tsv",
            "monte_carlo.tsv",
            "frequencies.tsv",
            "validation.tsv",
            "roc.tsv",
            "held_out.tsv",
            "later.tsv",
            "pairs.tsv",
            "heat_map.tsv.gz",
            "pair_points.tsv.gz",
            "locus.tsv",
            "facts.json",
        ),
    log:
        OUT / "logs" / "field_defects" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(800),
        runtime=minutes(20),
    params:
        settings=lambda wildcards: without(
            study["field_defects"][wildcards.name], "clinical", "survival"
        ),
        stages=get_field_stages,
        seed=study["seed"],
        code=code_hash("field_defects.py"),
    script:
        "../scripts/field_defects.py"


TABLES["field_defects"] = [*rules.field_defects.output]
