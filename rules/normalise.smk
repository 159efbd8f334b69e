# Needs a cohort's files. Makes its store, which every analysis reads, and its quality control.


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
        **in_folder(
            "qc", "measurements.tsv", "densities.tsv", "genotypes.tsv", "removed_probes.tsv.gz"
        ),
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


rule qc:
    input:
        rules.store_cohort.output,
        facts=OUT / "cohorts" / "{name}" / "store.json",
    output:
        **in_folder(
            "qc", "samples.tsv", "identity.tsv", "components.tsv", "associations.tsv", "facts.json"
        ),
    log:
        OUT / "logs" / "qc" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    params:
        patient=lambda wildcards: study["cohorts"][wildcards.name].get("patient"),
        sex=lambda wildcards: study["cohorts"][wildcards.name].get("sex"),
        seed=study["seed"],
        code=code_hash("qc.py"),
    script:
        "../scripts/qc.py"


TABLES["qc"] = rules.qc.output + rules.store_cohort.output
