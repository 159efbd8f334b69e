#!/usr/bin/env bash
# The demo under `--sdm conda`, from a Python that has only Snakemake. Needs `conda` on the PATH.
source "$(dirname "$0")/common.sh"

new_environment host snakemake
for library in numpy pandas pyarrow; do
    if "$scratch/host/bin/python" -c "import $library" 2>/dev/null; then
        echo "The host has $library, which would hide a gap in envs/methvar.yaml." >&2
        exit 1
    fi
done
run_in demo "$scratch/host/bin/snakemake" --snakefile "$checkout/Snakefile" --sdm conda \
    --keep-going --cores "${CORES:-2}"
cat "$scratch/demo/results/comparisons/field/summary.tsv"
