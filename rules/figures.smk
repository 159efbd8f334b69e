# Needs result tables. Makes each figure as PNG and PDF, and the report.


rule qc_figures:
    input:
        rules.qc.output,
        rules.store_cohort.output.densities,
    output:
        figure_files(OUT / "qc" / "{name}", "qc"),
    log:
        OUT / "logs" / "qc_figures" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    resources:
        mem_mb=memory(400),
        runtime=minutes(10),
    params:
        code=code_hash("qc_figures.py"),
    script:
        "../scripts/qc_figures.py"


rule comparison_figures:
    input:
        rules.compare.output,
    output:
        figure_files(OUT / "comparisons" / "{name}", "comparisons"),
    log:
        OUT / "logs" / "comparison_figures" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    params:
        code=code_hash("comparison_figures.py"),
    script:
        "../scripts/comparison_figures.py"


rule progression_figures:
    input:
        rules.progression.output,
    output:
        figure_files(OUT / "progression" / "{name}", "progression"),
    log:
        OUT / "logs" / "progression_figures" / "{name}.log",
    conda:
        "../envs/methvar.yaml"
    resources:
        mem_mb=memory(400),
        runtime=minutes(10),
    params:
        code=code_hash("progression_figures.py"),
    script:
        "../scripts/progression_figures.py"


rule report:
    input:
        get_report_parts,
    output:
        OUT / "report.html",
    log:
        OUT / "logs" / "report.log",
    conda:
        "../envs/methvar.yaml"
    resources:
        mem_mb=500,
        runtime=10,
    params:
        names={key: list(study[key]) for key in ("cohorts", "comparisons", "progression")},
        seed=study["seed"],
        code=code_hash("report.py"),
    script:
        "../scripts/report.py"
