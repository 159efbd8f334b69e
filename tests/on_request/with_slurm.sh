#!/usr/bin/env bash
# Runs a command beside a one-node Slurm. Start it under `unshare --net --mount --uts`.
set -euo pipefail

if ip -oneline link show up | grep -q .; then
    echo "This must run in namespaces of its own: start it through slurm.sh." >&2
    exit 1
fi

state=$(mktemp -d)
daemons=()
stop() {
    timeout 10 scancel --user "$(id -un)" || true
    for pid in "${daemons[@]}"; do
        kill "$pid" || true
        wait "$pid" || true
    done
    rm -rf "$state"
}
trap stop EXIT

# start DAEMON...: the last to start is the first to be stopped.
start() {
    "$@" >>"$state/daemons.log" 2>&1 &
    daemons=($! "${daemons[@]}")
}

await() {
    for _ in {1..60}; do
        "$@" && return
        sleep 0.5
    done
    cat "$state/daemons.log" >&2
    return 1
}

is_idle() { [[ $(sinfo --noheader --format %T) == idle ]]; }

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # or Slurm's name resolution finds no configured address
chmod 755 "$state"
mkdir "$state"/{etc,controller,node}
cat >"$state/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
# The plugin drops SLURM_CONF, so the file must be in its default place. Only we see this mount.
mount --bind "$state/etc" /etc/slurm

mungekey --create --keyfile "$state/munge.key"
start munged --foreground --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munged.pid" --seed-file "$state/munge.seed"
await test -S "$state/munge.socket"
start slurmctld -D
start slurmd -D
await is_idle
"$@"
