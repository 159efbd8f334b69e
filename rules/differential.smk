# Needs a store. Makes a comparison's tables: every method's tests and their chance level.


# These two run only for a large cohort, whose permutations are spread over several jobs.
rule observe:
    input:
        store=get_comparison_store,
    output:
        temp(OUT / "scattered" / "{name}" / "observed.pickle"),
    log:
        OUT / "logs" / "observe" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 4
    resources:
        mem_mb=memory(600),
        runtime=minutes(20),
    params:
        settings=get_comparison_settings,
        code=code_hash("compare_part.py"),
    script:
        "../scripts/compare_part.py"


rule permute:
    input:
        store=get_comparison_store,
        observed=rules.observe.output[0],
    output:
        temp(OUT / "scattered" / "{name}" / "range_{part}_of_{parts}.pickle"),
    log:
        OUT / "logs" / "permute" / "{name}" / "{part}_of_{parts}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 4
    resources:
        mem_mb=memory(600),
        runtime=minutes(20),
    params:
        settings=get_comparison_settings,
        seed=study["seed"],
        code=code_hash("compare_part.py"),
    script:
        "../scripts/compare_part.py"


rule compare:
    input:
        unpack(get_comparison_parts),
        store=get_comparison_store,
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
        settings=get_comparison_settings,
        seed=study["seed"],
        code=code_hash("compare.py"),
    script:
        "../scripts/compare.py"


TABLES["comparisons"] = rules.compare.output
