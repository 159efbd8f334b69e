# Checks the config against the users' files, and defines what the other rule files share.

from types import SimpleNamespace

# Only modules that need no more than the standard library: the host may have nothing else.
from methvar.errors import InputError, explain
from methvar.workflow.reruns.records import MADE_INPUTS
from methvar.workflow.reruns.run import Run
from methvar.workflow.reruns.schedule import follow_records
from methvar.workflow.launch import checked_study, set_job_environment
from methvar.workflow.sources import REGISTRY, code_hash

try:
    study = checked_study(config, workflow)
except InputError as error:
    sys.exit(explain(error))

config["outdir"] = study["outdir"]  # for the jobs
OUT = Path(study["outdir"])
RUN = Run(study)
if workflow.is_main_process:
    follow_records(RUN)
FEATURES = study["features"]


wildcard_constraints:
    name=r"[\w.-]+",


def made(files):
    """Those that methvar makes. Users' files are not inputs, but their digests are parameters.

    Snakemake would go by their time stamps, and take braces in their paths for wildcards.
    """
    return [f for f in files if any(Path(f).is_relative_to(OUT / own) for own in MADE_INPUTS)]


def in_folder(section, *files):
    return {file.split(".")[0]: OUT / section / "{name}" / file for file in files}


def tables_of(feature, rule=None):
    """A rule's outputs, by their names without folder or ending."""
    outputs = {}
    for file in FEATURES[feature]["tables"][rule or feature]:
        path = OUT / feature / "{name}" / file
        key = path.name.split(".")[0]
        outputs[path.name.replace(".", "_") if key in outputs else key] = (
            directory(path) if file.endswith("/") else path
        )
    return outputs


def files_of(feature, kind):
    """All its "tables" or "figures"."""
    own = FEATURES[feature]
    files = own["figures"] if kind == "figures" else sum(own["tables"].values(), [])
    return [OUT / feature / "{name}" / file for file in files]


def entry(feature, wildcards):
    return FEATURES[feature]["entries"][wildcards.name]


def planned(feature, key):
    """One of an entry's "stages", "inputs", "digest" and "colours"."""
    return lambda wildcards: entry(feature, wildcards)[key]


def settings_of(feature, only=None, without=()):
    """A rule that gets only some keys is not rerun by an edit of the others."""
    return lambda wildcards: {
        key: value
        for key, value in entry(feature, wildcards)["settings"].items()
        if key not in without and (only is None or key in only)
    }


def stores_of(feature):
    return lambda wildcards: sum(map(store_files, entry(feature, wildcards)["cohorts"]), [])


def store_files(cohort):
    return [OUT / "cohorts" / cohort / file for file in study["store_files"]]


def wiring(wildcards):
    return SimpleNamespace(**study["wiring"][wildcards.name])


def downloads_for(step, wildcards):
    needed = [wildcards.name] if wiring(wildcards).downloads else []
    return expand(rules.download.output, name=needed, step=step)


def get_normalise_downloads(wildcards):
    return downloads_for("normalise", wildcards)


def sample_batches(wildcards):
    """A user's command sees the whole cohort, since it may normalise across samples."""
    cohort = wiring(wildcards)
    if "command" in cohort.store_settings:
        return 1
    return max(1, -(-cohort.samples // study["scatter"]["samples_per_job"]))


def get_normalise_inputs(wildcards):
    count = sample_batches(wildcards)
    if count == 1:
        return {"downloads": get_normalise_downloads(wildcards)}
    places = {"name": wildcards.name, "batch": range(1, count + 1), "batches": count}
    return {"batches": expand(rules.normalise_batch.output, **places)}


def get_download_settings(wildcards):
    """Those of the step that waits for it, so that a new download reruns nothing else."""
    cohort = wiring(wildcards)
    return cohort.measure_settings if wildcards.step == "normalise" else cohort.store_settings


def get_store_inputs(wildcards):
    cohort = wiring(wildcards)
    inputs = {"files": made(cohort.files), "downloads": downloads_for("store", wildcards)}
    if cohort.is_raw:
        inputs["measured"] = OUT / "measured" / wildcards.name
    if cohort.purified:
        inputs["purified"] = store_files(cohort.purified)
    if cohort.map_to:
        inputs["array"] = store_files(cohort.map_to)
    return inputs


def get_comparison_parts(wildcards):
    """The number of probes is not known until the store is made, so it goes by the samples."""
    samples = study["wiring"][study["comparisons"][wildcards.name]["cohort"]]["samples"]
    parts = -(-samples // study["scatter"]["samples_per_range"])
    if parts < 2:
        return {}
    ranges = expand(
        rules.permute.output, name=wildcards.name, part=range(1, parts + 1), parts=parts
    )
    return {"observed": rules.observe.output[0].format(name=wildcards.name), "ranges": ranges}


def get_report_parts(wildcards):
    return [
        file
        for name, feature in FEATURES.items()
        for kind in ("tables", "figures")
        for file in expand(files_of(name, kind), name=feature["entries"])
    ]


def get_results(wildcards):
    """Asked for by name, or an old report would hide that a killed rerun has deleted them."""
    simulated = [name for name, cohort in study["cohorts"].items() if "simulated" in cohort]
    raw = [name for name, cohort in study["wiring"].items() if cohort["is_raw"]]
    return [
        *expand(rules.simulate_cohort.output, name=simulated),
        *expand(rules.normalise.output, name=raw),
        *get_report_parts(wildcards),
    ]


def memory(base_mb):
    """Per-probe results grow with the store; a retry asks for more."""
    return lambda wildcards, input, attempt: attempt * int(
        base_mb + min(input.size_mb, 2 * base_mb)
    )


def source_mb(wildcards, input):
    """The size of all that a store is made from."""
    files = wiring(wildcards).files
    own = set(files).difference(made(files))
    return input.size_mb + sum(Path(file).stat().st_size for file in own) / 2**20


def store_memory(wildcards, input, attempt):
    base_mb = 3000 if "bismark" in wiring(wildcards).store_settings else 800
    return attempt * int(
        base_mb + min(source_mb(wildcards, input), 2 * base_mb) + r_file_mb(wildcards)
    )


def store_minutes(wildcards, input, attempt):
    return attempt * int(20 + wiring(wildcards).samples // 10 + source_mb(wildcards, input) / 20)


def r_file_mb(wildcards):
    """R's files cannot be streamed, and are compressed."""
    files = map(Path, wiring(wildcards).files)
    whole = [file for file in files if file.suffix.lower() in (".rds", ".rda", ".rdata")]
    return 8 * sum(file.stat().st_size for file in whole) // 2**20


def measuring_memory(wildcards, threads, attempt):
    return memory_by_threads(1000 + r_file_mb(wildcards), 250)(wildcards, threads, attempt)


def memory_by_threads(base_mb, mb_per_thread):
    return lambda wildcards, threads, attempt: attempt * (base_mb + mb_per_thread * threads)


def minutes_by_samples(base, samples_per_minute):
    """For inputs whose size Snakemake cannot see: folders, and files in the download cache."""

    def runtime(wildcards, attempt):
        samples = wiring(wildcards).samples // int(wildcards.get("batches", 1))
        return attempt * (base + samples // samples_per_minute)

    return runtime


def simulated_values(wildcards):
    size = study["cohorts"][wildcards.name]["simulated"]
    return size["probes"] * (size["controls"] + 2 * size["patients"])


def minutes(base):
    return lambda wildcards, input, attempt: attempt * int(base + input.size_mb / 20)
