# Needs an analysis of field defects' scores, and its cohorts' sample sheets.
# Makes the scores' tests against clinical columns and survival.


rule field_outcome:
    input:
        stores=get_field_stores,
        scores=rules.field_defects.output.scores,
        facts=rules.field_defects.output.facts,
    output:
        **in_folder(
            "field_defects",
            "clinical.tsv",
            "clinical_points.tsv",
            "survival.tsv",
            "survival_groups.tsv",
            "kaplan_meier.tsv",
            "outcome.json",
        ),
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
        clinical=lambda wildcards: study["field_defects"][wildcards.name]["clinical"],
        survival=lambda wildcards: study["field_defects"][wildcards.name].get("survival"),
        patients={name: cohort.get("patient") for name, cohort in study["cohorts"].items()},
        code=code_hash("field_outcome.py"),
    script:
        "../scripts/field_outcome.py"


TABLES["field_defects"] += [*rules.field_outcome.output]
