#!/usr/bin/env bash
# The demo on one core, on two, and on a real Slurm must give the same tables. Needs root on Debian.
source "$(dirname "$0")/common.sh"

packages() { dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort; }

added=()
no_services=
clean_up() {
    # Left installed, the client would make Snakemake's plugin wait for a controller in local runs.
    ((${#added[@]} == 0)) || apt-get purge --yes -qq "${added[@]}" >/dev/null
    rm -rf "$scratch" $no_services
}
trap clean_up EXIT

new_environment venv "$checkout[slurm]"
methvar=$scratch/venv/bin/methvar
run_in one-core "$methvar" run --cores 1
run_in two-cores "$methvar" run --cores 2
same_tables one-core two-cores

if [[ ! -e /usr/sbin/policy-rc.d ]]; then # keeps the packages from starting daemons of their own
    no_services=/usr/sbin/policy-rc.d
    printf '#!/bin/sh\nexit 101\n' >$no_services
    chmod +x $no_services
fi
export DEBIAN_FRONTEND=noninteractive
packages >"$scratch/packages"
apt-get update -qq
apt-get install --yes -qq --no-install-recommends slurmctld slurmd slurm-client munge iproute2 >/dev/null
mapfile -t added < <(packages | comm -13 "$scratch/packages" -)

# This Slurm has two cores and no accounting, and nobody else who minds being polled.
run_in slurm unshare --net --mount --uts "$checkout/tests/on_request/with_slurm.sh" \
    "$methvar" run --profile slurm --cores 2 --retries 0 \
    --slurm-no-account --slurm-status-command squeue \
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2
submitted=$(grep -c "has been submitted with SLURM jobid" "$scratch/slurm.log")
echo "$submitted jobs went through Slurm"
same_tables one-core slurm
