# Needs a comparison's annotated store. Makes its tests of promoters, islands and BED intervals.


rule regions:
    input:
        get_comparison_store,
    output:
        **in_folder(
            "regions",
            "regions.tsv.gz",
            "hits.tsv",
            "top.tsv",
            "summary.tsv",
            "chance.tsv",
            "matched.tsv",
            "profiles.tsv",
            "facts.json",
        ),
        bed=directory(OUT / "regions" / "{name}" / "bed"),
    log:
        OUT / "logs" / "regions" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 4
    resources:
        mem_mb=memory(800),
        runtime=minutes(30),
    params:
        settings=lambda wildcards: study["comparisons"][wildcards.name],
        seed=study["seed"],
        code=code_hash("regions.py"),
    script:
        "../scripts/regions.py"


TABLES["regions"] = [str(file) for file in rules.regions.output]
