#!/usr/bin/env bash
# with_slurm.sh COMMAND...   Starts a Slurm of one node as this user, runs the command, and stops it.
# It has a folder, a key and ports of its own, so a site's Slurm is never touched.
set -euo pipefail
export PATH=$PATH:/usr/sbin
home=$(mktemp -d /tmp/slurm.XXXXXX) # short, because it holds sockets
daemons=()
stop() {
    if [ ${#daemons[@]} -eq 3 ] && scancel --user "$(id -un)"; then
        # slurmd does not end while a job is completing.
        (await '[ -z "$(squeue --all --noheader)" ]') || true
    fi
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$home"
}
trap stop EXIT
chmod 755 "$home"
mkdir "$home/state" "$home/spool"
read -r controller_port node_port < <(python3 -c 'import socket
both = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(s.getsockname()[1] for s in both))')

# The node claims eight CPUs whatever it has, so that the tests can ask for them.
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=loopback
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=$controller_port
SlurmdPort=$node_port
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=node Default=YES
PartitionName=short Nodes=node MaxTime=5
PartitionName=hidden Nodes=node Hidden=YES
END

await() {
    for _ in $(seq 600); do
        if eval "$1" 2>/dev/null; then return; fi
        sleep 0.1
    done
    tail -n 20 "$home"/*.log >&2
    exit 1
}

(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
munged --foreground --force --socket="$home/munge.socket" --key-file="$home/munge.key" \
    --pid-file="$home/munged.pid" --seed-file="$home/munge.seed" >"$home/munged.log" 2>&1 &
daemons+=($!)
await '[ -S "$home/munge.socket" ]'
slurmctld -D >"$home/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N node >"$home/slurmd.log" 2>&1 &
daemons+=($!)
await '[ "$(sinfo --noheader --format=%t)" = idle ]'
"$@"
