#!/usr/bin/env bash
# A wheel and `pip install git+file://`, each in a clean environment, run the demo and a real cohort.
# The wheel's environment is mounted read-only, which needs root or user namespaces.
source "$(dirname "$0")/common.sh"

cohort=$(realpath "${COHORT:-$root/../shared/data/cohorts/lung_cis}")
cat >"$scratch/lung.yaml" <<STUDY
cohorts:
  lung: {betas: "$cohort/betas.tsv.gz", samples: "$cohort/samples.tsv"}
comparisons:
  cis: {cohort: lung, group: group, reference: normal, case: cis_progressive, permutations: 200}
STUDY

new_environment git "git+file://$checkout"
"$scratch/git/bin/pip" wheel --quiet --no-deps --wheel-dir "$scratch/dist" "$checkout"
new_environment wheel "$scratch"/dist/methvar-*.whl
mv "$checkout/scripts" "$checkout/scripts.gone" # so that neither can lean on the checkout

read_only() {
    unshare --map-root-user --mount \
        sh -c 'mount --bind -o ro "$0" "$0" && exec "$@"' "$scratch/wheel" "$@"
}

export XDG_CACHE_HOME=$scratch/cache
for study in demo lung; do
    arguments=(run --cores "${CORES:-2}")
    [[ $study == demo ]] || arguments+=(--configfile "$scratch/lung.yaml")
    run_in "wheel-$study" read_only "$scratch/wheel/bin/methvar" "${arguments[@]}"
    run_in "git-$study" "$scratch/git/bin/methvar" "${arguments[@]}"
    same_tables "wheel-$study" "git-$study"
done

# A newcomer's first hour: no line of the config is edited.
mkdir "$scratch/first" && cp "$cohort"/{betas.tsv.gz,samples.tsv} "$scratch/first"
run_in first sh -c '"$0" init && "$0" run study.yaml --cores "$1"' "$scratch/git/bin/methvar" "${CORES:-2}"
"$scratch/wheel/bin/methvar" init --study cervix --output "$scratch/cervix.yaml" >/dev/null

NUMBA_DEBUG_CACHE=1 run_in wheel-demo read_only "$scratch/wheel/bin/methvar" run --cores 1 --forcerun modules
grep -q "data loaded from '$XDG_CACHE_HOME/numba" "$scratch/wheel-demo.log"
echo "The read-only install loaded its compiled code from the user's cache"
