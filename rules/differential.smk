# Needs a store. Makes a comparison's tables: every method's tests and their chance level.


rule compare:
    input:
        get_comparison_store,
    output:
        **in_folder(
            "comparisons",
            "probes.tsv.gz",
            "hits.tsv",
            "top.tsv",
            "summary.tsv",
            "chance.tsv",
            "overlap.tsv",
            "types.tsv",
            "samples.tsv",
            "profiles.tsv",
            "facts.json",
        ),
    log:
        OUT / "logs" / "compare" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 4
    resources:
        mem_mb=memory(800),
        runtime=minutes(20),
    params:
        settings=lambda wildcards: without(study["comparisons"][wildcards.name], "regions"),
        seed=study["seed"],
        code=code_hash("compare.py"),
    script:
        "../scripts/compare.py"


TABLES["comparisons"] = rules.compare.output
