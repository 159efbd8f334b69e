# Needs a cohort's files. Makes its store, which every analysis reads.


rule normalise_batch:
    input:
        get_normalise_downloads,
    output:
        temp(directory(OUT / "measured" / ".batches" / "{name}" / "{batch}_of_{batches}")),
    log:
        OUT / "logs" / "normalise_batch" / "{name}" / "{batch}_of_{batches}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 8
    resources:
        mem_mb=measuring_memory,
        runtime=minutes_by_samples(20, 10),
    params:
        settings=lambda wildcards: wiring(wildcards).measure_settings,
        files=lambda wildcards: wiring(wildcards).measure_digest,
        code=code_hash("normalise_batch.py"),
    script:
        "../scripts/normalise_batch.py"


# Only for cohorts that are normalised, so that a change of label or filter does not repeat that.
# A large cohort comes in batches, which this joins.
rule normalise:
    input:
        unpack(get_normalise_inputs),
    output:
        directory(OUT / "measured" / "{name}"),
    log:
        OUT / "logs" / "normalise" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: lambda wildcards: 8 if sample_batches(wildcards) == 1 else 1
    resources:
        mem_mb=measuring_memory,
        runtime=minutes_by_samples(20, 10),
    params:
        settings=lambda wildcards: wiring(wildcards).measure_settings,
        files=lambda wildcards: wiring(wildcards).measure_digest,
        code=code_hash("normalise.py"),
    script:
        "../scripts/normalise.py"


rule store_cohort:
    input:
        unpack(get_store_inputs),
    output:
        **tables_of("qc", "store_cohort"),
        store=store_files("{name}"),
    log:
        OUT / "logs" / "store_cohort" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 4
    resources:
        mem_mb=store_memory,
        runtime=store_minutes,
    params:
        settings=lambda wildcards: wiring(wildcards).store_settings,
        files=lambda wildcards: wiring(wildcards).files_digest,
        code=code_hash("store_cohort.py"),
    script:
        "../scripts/store_cohort.py"
