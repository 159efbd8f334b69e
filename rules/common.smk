# Checks the config against the users' files, and defines what the other rule files share.

import time

from methvar.config.progression import stage_settings
from methvar.config.study import load_study
from methvar.errors import InputError, explain
from methvar.io.store import FILES as STORE_FILES
from methvar.jobs import failures
from methvar.sections import FIGURES, entries, figure_files
from methvar.sources import code_hash

STARTED = time.time()

try:
    study = load_study(config, workflow.configfiles)
except InputError as error:
    sys.exit(explain(error))

OUT = Path(study["outdir"])
# Each rule file enters the tables of its section here.
TABLES = {}


wildcard_constraints:
    name=r"[\w.-]+",


def in_folder(section, *files):
    return {file.split(".")[0]: OUT / section / "{name}" / file for file in files}


def store_files(cohort):
    return [OUT / "cohorts" / cohort / file for file in STORE_FILES]


def cohort_stores(settings, *keys):
    """The stores of an analysis's `cohort`, and of the cohorts listed under `keys`."""
    cohorts = [settings["cohort"], *(cohort for key in keys for cohort in settings[key])]
    return [file for cohort in dict.fromkeys(cohorts) for file in store_files(cohort)]


def wiring(wildcards):
    return study["wiring"][wildcards.name]


def downloads_for(step, wildcards):
    needed = [wildcards.name] if wiring(wildcards).downloads else []
    return expand(rules.download.output, name=needed, step=step)


def get_normalise_downloads(wildcards):
    return downloads_for("normalise", wildcards)


def get_download_settings(wildcards):
    """Those of the step that waits for it, so that a new download reruns nothing else."""
    cohort = wiring(wildcards)
    return cohort.measure_settings if wildcards.step == "normalise" else cohort.store_settings


def get_store_inputs(wildcards):
    cohort = wiring(wildcards)
    inputs = {"files": cohort.files, "downloads": downloads_for("store", wildcards)}
    if cohort.is_raw:
        inputs["measured"] = OUT / "measured" / wildcards.name
    if cohort.purified:
        inputs["purified"] = store_files(cohort.purified)
    if cohort.map_to:
        inputs["array"] = store_files(cohort.map_to)
    return inputs


def get_comparison_store(wildcards):
    return store_files(study["comparisons"][wildcards.name]["cohort"])


def get_enrichment_inputs(wildcards):
    settings = study["enrichment"][wildcards.name]
    return {
        "comparison": expand(rules.compare.output, name=settings["comparison"]),
        "store": store_files(study["comparisons"][settings["comparison"]]["cohort"]),
        "gene_sets": [own["file"] for own in settings["gene_sets"]],
        "sites": [file for own in settings["sites"].values() for file in own["files"]],
    }


def get_noise_store(wildcards):
    settings = study["simulations"][wildcards.name]
    return store_files(settings["cohort"]) if "cohort" in settings else []


def get_stages(wildcards):
    settings = study["progression"][wildcards.name]
    return stage_settings(study, [settings["discovery"], *settings["later"]])


def get_stage_stores(wildcards):
    stages = get_stages(wildcards).values()
    return [file for stage in stages for file in store_files(stage["cohort"])]


def get_field_stages(wildcards):
    settings = study["field_defects"][wildcards.name]
    return stage_settings(study, [settings["discovery"], *settings["later"], *settings["validate"]])


def get_field_stores(wildcards):
    cohorts = [stage["cohort"] for stage in get_field_stages(wildcards).values()]
    cohorts += study["field_defects"][wildcards.name]["outcome"]
    return [file for cohort in dict.fromkeys(cohorts) for file in store_files(cohort)]


def without(settings, *keys):
    return {key: value for key, value in settings.items() if key not in keys}


def get_report_parts(wildcards):
    return [
        file
        for section in FIGURES
        for file in expand(
            [*TABLES[section], *figure_files(OUT / section / "{name}", section)],
            name=entries(study, section),
        )
    ]


def memory(base_mb):
    """Per-probe results grow with the store; a retry asks for more."""
    return lambda wildcards, input, attempt: attempt * int(
        base_mb + min(input.size_mb, 2 * base_mb)
    )


def minutes(base):
    return lambda wildcards, input, attempt: attempt * int(base + input.size_mb / 20)
