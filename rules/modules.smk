# Needs a network, and the stores of a comparison and its later ones. Makes EpiMod's tables.


rule modules:
    input:
        stores=get_module_stores,
        network=get_network,
    output:
        **in_folder("modules", "modules.tsv", "members.tsv", "edges.tsv", "searches.tsv"),
        **in_folder("modules", "genes.tsv.gz", "stages.tsv.gz", "chance.tsv", "facts.json"),
    log:
        OUT / "logs" / "modules" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 8
    resources:
        mem_mb=memory(1000),
        runtime=minutes(30),
    params:
        settings=module_settings,
        seed=study["seed"],
        code=code_hash("modules.py"),
    script:
        "../scripts/modules.py"


TABLES["modules"] = rules.modules.output
