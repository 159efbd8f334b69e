# Needs each section's tables. Makes every figure as PNG and PDF, and the report.
# These take seconds, less than a cluster's queue would, so they are local.

for section in filter(FIGURES.get, FIGURES):  # those that have figures

    rule:
        name:
            f"{section}_figures"
        input:
            TABLES[section],
        output:
            figure_files(OUT / section / "{name}", section),
        log:
            OUT / "logs" / f"{section}_figures" / "{name}.log",
        localrule: True
        conda:
            "../envs/methvar.yaml"
        threads: 1
        resources:
            mem_mb=memory(500),
            runtime=minutes(10),
        params:
            colours=group_colours(section),
            code=code_hash("figures.py", f"analyses/{section}/figures.py"),
        script:
            "../scripts/figures.py"


rule report:
    input:
        get_report_parts,
    output:
        page=OUT / "report.html",
        findings=OUT / "findings.txt",
    log:
        OUT / "logs" / "report.log",
    localrule: True
    conda:
        "../envs/methvar.yaml"
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    params:
        names={section: list(entries(study, section)) for section in FIGURES},
        seed=study["seed"],
        code=code_hash("report.py", *(f"analyses/{section}/text.py" for section in FIGURES)),
    script:
        "../scripts/report.py"
