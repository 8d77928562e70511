# shellcheck shell=bash
# A real Slurm of one node with four GPUs, all of it in one directory. It needs root, and a network
# namespace of its own, in which its ports are free and nothing but loopback exists.

slurm_daemons=()

write_slurm_configuration() {
    local host gpu
    host=$(hostname -s)
    cat >"$1/slurm.conf" <<END
ClusterName=devcheck
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$1/munge.socket
StateSaveLocation=$1/state
SlurmdSpoolDir=$1/spool
SlurmctldPidFile=$1/slurmctld.pid
SlurmdPidFile=$1/slurmd.pid
SlurmctldLogFile=$1/slurmctld.log
SlurmdLogFile=$1/slurmd.log
TmpFS=$1
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MpiDefault=none
GresTypes=gpu
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 Gres=gpu:4
PartitionName=all Nodes=ALL Default=YES State=UP
END
    for gpu in 0 1 2 3; do ln -s /dev/null "$1/nvidia$gpu"; done
    echo "Name=gpu File=$1/nvidia[0-3] Flags=nvidia_gpu_env" >"$1/gres.conf"
}

# wait_until COMMAND...: for a minute at most.
wait_until() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.2
    done
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }

start_slurm() {
    mkdir -p "$1/state" "$1/spool"
    write_slurm_configuration "$1"
    export SLURM_CONF=$1/slurm.conf
    mungekey --create --keyfile="$1/munge.key"
    munged --foreground --force --key-file="$1/munge.key" --socket="$1/munge.socket" \
        --pid-file="$1/munged.pid" --seed-file="$1/munged.seed" 2>"$1/munged.log" &
    slurm_daemons+=($!)
    wait_until test -S "$1/munge.socket" || return
    slurmctld -D >/dev/null 2>&1 &
    slurm_daemons+=($!)
    slurmd -D >/dev/null 2>&1 &
    slurm_daemons+=($!)
    wait_until node_is_idle
}

stop_slurm() {
    kill "${slurm_daemons[@]}"
    wait "${slurm_daemons[@]}"
}
