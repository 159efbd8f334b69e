# Needs the stores of the training, test and unlabelled cohorts. Makes a model and its tables.


rule classify:
    input:
        lambda wildcards: cohort_stores(study["classifiers"][wildcards.name], "test", "predict"),
    output:
        **in_folder(
            "classifiers",
            "metrics.tsv",
            "predictions.tsv",
            "curves.tsv",
            "calibration.tsv",
            "selection.tsv",
            "stability.tsv",
            "cpgs.tsv",
            "facts.json",
        ),
        model=OUT / "classifiers" / "{name}" / "model" / "model.json",
        trees=OUT / "classifiers" / "{name}" / "model" / "trees.json",
    log:
        OUT / "logs" / "classify" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 2
    resources:
        mem_mb=memory(1000),
        runtime=minutes(120),
    params:
        settings=lambda wildcards: study["classifiers"][wildcards.name],
        seed=study["seed"],
        code=code_hash("classify.py"),
    script:
        "../scripts/classify.py"


TABLES["classifiers"] = rules.classify.output
