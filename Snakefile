import sys
from pathlib import Path

# Snakemake hands its sys.path to every script, so the package needs no installation.
sys.path.insert(0, str(Path(str(workflow.current_basedir)) / "scripts" / "lib"))


include: "rules/common.smk"
include: "rules/simulate.smk"
include: "rules/download.smk"
include: "rules/cohorts.smk"


for feature in FEATURES:

    include: f"rules/{feature}.smk"


include: "rules/report.smk"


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
