import sys
from pathlib import Path

# Snakemake hands its sys.path to every script, so the package needs no installation.
sys.path.insert(0, str(Path(str(workflow.current_basedir)) / "scripts" / "lib"))


include: "rules/common.smk"
include: "rules/simulate.smk"
include: "rules/download.smk"
include: "rules/normalise.smk"
include: "rules/differential.smk"
include: "rules/regions.smk"
include: "rules/enrichment.smk"
include: "rules/modules.smk"
include: "rules/progression.smk"
include: "rules/field_defects.smk"
include: "rules/field_outcome.smk"
include: "rules/field_regions.smk"
include: "rules/promoters.smk"
include: "rules/classify.smk"
include: "rules/methylight.smk"
include: "rules/published.smk"
include: "rules/figures.smk"


rule all:
    default_target: True
    input:
        rules.report.output,
        get_results,


onstart:
    set_job_environment()
    RUN.start(workflow.dag, logger)


onsuccess:
    print(RUN.succeed(Path(rules.report.output[0])), file=sys.stderr)


onerror:
    print(RUN.fail(), file=sys.stderr)
