# Needs settings, and perhaps a store as noise. Makes a paper's simulation, or a study's plan.


rule simulation:
    input:
        stores=stores_of("simulations"),
    output:
        **tables_of("simulations", "simulation"),
    log:
        OUT / "logs" / "simulation" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    threads: 8
    resources:
        mem_mb=memory_by_threads(500, 400),
        runtime=lambda wildcards, attempt: attempt
        * (30 + entry("simulations", wildcards)["settings"]["runs"] // 4),
    params:
        settings=settings_of("simulations"),
        seed=study["seed"],
        code=code_hash("simulation.py"),
    script:
        "../scripts/simulation.py"
