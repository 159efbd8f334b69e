# Needs the annotated store of a field-defect discovery. Makes each sample's outlier regions.


rule field_regions:
    input:
        get_field_stores,
    output:
        **in_folder("field_defects", "regions.tsv", "region_counts.tsv", "region_rates.tsv"),
        bed=OUT / "field_defects" / "{name}" / "regions.bed",
    log:
        OUT / "logs" / "field_regions" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(600),
        runtime=minutes(20),
    params:
        settings=lambda wildcards: {
            key: study["field_defects"][wildcards.name][key]
            for key in ("discovery", "later", "regions")
        },
        stages=get_field_stages,
        code=code_hash("field_regions.py"),
    script:
        "../scripts/field_regions.py"


TABLES["field_defects"] += rules.field_regions.output
