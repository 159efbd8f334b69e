# Sourced by the scripts here. They test the last commit, in a scratch folder that they remove.
set -euo pipefail

root=$(git -C "$(dirname "${BASH_SOURCE[0]}")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
checkout=$scratch/checkout
trap 'rm -rf "$scratch"' EXIT
git clone --quiet "$root" "$checkout"
echo "Testing commit $(git -C "$checkout" rev-parse --short HEAD)"
unset PYTHONPATH PYTHONDONTWRITEBYTECODE SNAKEMAKE_PROFILE

# new_environment NAME PACKAGE...
new_environment() {
    local folder=$scratch/$1
    shift
    "${PYTHON:-python3}" -m venv "$folder"
    "$folder/bin/pip" install --quiet --constraint "$checkout/envs/constraints.txt" "$@"
}

# run_in NAME COMMAND...: in a new folder, showing the output only on failure.
run_in() {
    local name=$1 started=$SECONDS
    shift
    mkdir -p "$scratch/$name"
    (cd "$scratch/$name" && "$@") >"$scratch/$name.log" 2>&1 || {
        tail -n 80 "$scratch/$name.log"
        return 1
    }
    test -s "$scratch/$name/results/report.html"
    echo "$name: finished in $((SECONDS - started)) s"
}

# same_tables NAME NAME
same_tables() {
    python3 "$checkout/tests/same_tables.py" "$scratch/$1/results" "$scratch/$2/results"
}
