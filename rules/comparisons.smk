# Needs a store. Makes a comparison's tables: every method's tests and their chance level.


include: "comparison_inputs.smk"


# These two run only for a large cohort, whose permutations are spread over several jobs.
rule observe:
    input:
        store=stores_of("comparisons"),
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
        settings=settings_of("comparisons"),
        code=code_hash("compare_part.py"),
    script:
        "../scripts/compare_part.py"


rule permute:
    input:
        store=stores_of("comparisons"),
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
        settings=settings_of("comparisons"),
        seed=study["seed"],
        code=code_hash("compare_part.py"),
    script:
        "../scripts/compare_part.py"


rule compare:
    input:
        unpack(get_comparison_parts),
        store=stores_of("comparisons"),
    output:
        **tables_of("comparisons", "compare"),
    log:
        OUT / "logs" / "compare" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 4
    resources:
        mem_mb=memory(800),
        runtime=minutes(20),
    params:
        settings=settings_of("comparisons"),
        seed=study["seed"],
        code=code_hash("compare.py"),
    script:
        "../scripts/compare.py"
