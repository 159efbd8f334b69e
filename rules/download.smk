# Needs the network. Fills the cache, so that later jobs can run where there is none.


rule download:
    output:
        OUT / "downloads" / "{name}" / "{step}.txt",
    log:
        OUT / "logs" / "download" / "{name}" / "{step}.log",
    localrule: True
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=memory(1500),
        runtime=minutes_by_samples(600, 2),
    params:
        settings=get_download_settings,
        samples=lambda wildcards: wiring(wildcards).samples_digest,
        code=code_hash("download.py"),
    script:
        "../scripts/download.py"


rule download_resource:
    output:
        OUT / "downloads" / "{resource}.{extension}",
    log:
        OUT / "logs" / "download_resource" / "{resource}.{extension}.log",
    wildcard_constraints:
        resource="reactome|string|hgnc",
        extension="gmt|tsv",
    localrule: True
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=memory(800),
        runtime=minutes(120),
    params:
        url=lambda wildcards: study[f"{wildcards.resource}_url"],
        cache=lambda wildcards: study["cache"],
        code=code_hash("download_resource.py"),
    script:
        "../scripts/download_resource.py"
