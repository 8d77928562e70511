#!/usr/bin/env bash
# `devcheck ps` beside programs that run on a simulated node, without the checker.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
# shellcheck source=tests/command/ps/running.sh
. tests/command/ps/running.sh
. gpu_tests/sim/sim.sh
vendor=$1
devcheck=$root/src/cli/devcheck
app=$root/gpu_tests/sim/${vendor}_app
mask=CUDA_VISIBLE_DEVICES
[[ $vendor == cuda ]] || mask=ROCR_VISIBLE_DEVICES

# node GPUS: a simulated node that no other test uses.
node() {
    simulate "$vendor" "$1"
    export DEVCHECK_SIM_NODE=$((RANDOM % 30000 + 100))
    started=()
    trap 'kill -KILL "${started[@]}" 2>/dev/null || true' EXIT
}

# start [VARIABLE=VALUE...] [OPTION...]: a program that stops itself once it has used its GPU.
start() {
    local variables=()
    while [[ ${1:-} == [A-Z]*=* ]]; do variables+=("$1") && shift; done
    setsid env "${variables[@]}" "$app" "$stop_itself" "$@" >/dev/null &
    started+=($!)
    wait_until_stopped $!
}

# rank RANK SIZE [VARIABLE=VALUE...] [OPTION...]
rank() {
    start TORCHELASTIC_RUN_ID=none "LOCAL_RANK=$1" "RANK=$1" "LOCAL_WORLD_SIZE=$2" "WORLD_SIZE=$2" "${@:3}"
}

# expect_ps STATUS RULES [OPTION...]: the findings and the advice, but for that about CPUs.
expect_ps() {
    expect_status "$1" "$devcheck" ps --json ps.json "${@:3}"
    expect_equal "$(jq -r '[.findings[], .advice[] | .rule] - ["cpus-shared"] | unique | join(",")' ps.json)" "$2"
}

test_ranks_with_a_gpu_each_are_clean_and_are_left_as_they_were() {
    node 2
    rank 0 2 --device=0
    rank 1 2 "$mask=1" SECRET=hunter2
    expect_ps 0 '' --strict
    expect_json ps.json '[.verdict, [.nodes[].processes[] | [.rank, .used[].ordinal]]]' '["clean",[[0,0],[1,0]]]'
    expect_no_text ps.json hunter2
    is_stopped "${started[0]}"
}

test_ranks_on_one_gpu_are_an_error_with_the_launchers_remedy() {
    node 4
    rank 0 2 --device=0
    rank 1 2 --device=0
    expect_ps 1 gpu-idle,gpu-shared
    expect_text stdout '2 ranks share one GPU; 3 are idle'
    expect_text stdout 'torch.cuda.set_device'
    expect_json ps.json '[.snapshot.processes[][].visible[0].mps | values]' '[false,false]'
    expect_status 1 "$devcheck" report ps.json ps.json
    expect_text stdout '2 ranks share one GPU; 3 are idle'
}

test_sharing_through_mps_is_told_apart() {
    node 1
    rank 0 2
    rank 1 2
    expect_ps 0 gpu-shared
    expect_json ps.json '[.findings[].mps]' '[false]'
    DEVCHECK_SIM_MPS=1 expect_ps 0 gpu-shared
    expect_json ps.json '[.findings[].mps]' '[true]'
}

# with_lists COMPUTE MPS: from now on NVML gives these lists, each of GPU:PID:MEBIBYTES words.
with_lists() {
    export LD_LIBRARY_PATH=$root/tests/command/ps:$LD_LIBRARY_PATH NVML_COMPUTE=$1 NVML_MPS=$2
}

# As an H200 with driver 580 listed two ranks under torchrun.
test_the_mps_server_and_a_client_without_a_context_hold_no_gpu() {
    node 1
    rank 0 2
    rank 1 2
    start
    ln -s "$app" nvidia-cuda-mps-server
    app=./nvidia-cuda-mps-server start
    local ranks="0:${started[0]}:630 0:${started[1]}:630"
    with_lists "0:${started[3]}:66 $ranks" "0:${started[2]}:0 $ranks"
    expect_ps 0 gpu-shared
    expect_json ps.json '[(.snapshot.processes | length), .findings[].mps]' '[2,true]'
}

test_mig_instances_count_as_gpus() {
    node 1
    rank 0 2 "$mask=0"
    rank 1 2 "$mask=0"
    export NVML_MIG_INSTANCES=2
    with_lists "0:${started[0]}:630 1:${started[1]}:630" ''
    expect_ps 0 '' --strict
    expect_json ps.json '[.nodes[].processes[].used[].uuid]' '["MIG-0","MIG-1"]'
    NVML_COMPUTE="1:${started[0]}:630 1:${started[1]}:630" expect_ps 1 gpu-idle,gpu-shared
}

test_a_thread_of_nvmls_takes_no_signal_from_a_job_under_run() {
    node 1
    with_lists '' ''
    # shellcheck disable=SC2016 # for the job's shell
    expect_status 7 "$devcheck" run --error-exitcode 1 -- \
        bash -c 'trap "exit 7" USR1; kill -USR1 $PPID; for _ in {1..600}; do sleep 0.05; done'
}

[[ $vendor == cuda ]] || unset -f test_sharing_through_mps_is_told_apart test_mig_instances_count_as_gpus \
    test_the_mps_server_and_a_client_without_a_context_hold_no_gpu

test_sharers_are_named_in_order_of_rank() {
    node 1
    rank 1 2
    rank 0 2
    expect_status 0 "$devcheck" ps
    expect_text stdout 'ranks 0 and 1 use'
}

test_another_job_on_a_ranks_gpu_is_advice_and_not_sharing() {
    node 2
    rank 0 2 --device=0
    rank 1 2 --device=1
    start --device=1
    expect_status 0 "$devcheck" ps --strict --json ps.json
    expect_json ps.json '[.findings, any(.advice[]; .rule == "gpu-contended")]' '[[],true]'
    expect_text stdout "${started[2]}"
}

test_a_context_left_on_a_peers_gpu_is_not_sharing() {
    node 2
    rank 0 2 --device=0
    rank 1 2 --device=1 --stray=0
    expect_status 0 "$devcheck" ps --json ps.json
    expect_json ps.json '[.nodes[].processes[].used[].ordinal]' '[0,1]'
    [[ $vendor == hip ]] || expect_json ps.json '[.findings[].rule]' '["stray-context"]'
}

test_a_process_that_cannot_be_read_is_named_and_the_node_is_not_clean() {
    node 2
    rank 0 1 --device=0
    # As a container shows a process of the host: no such id, or the id of something else.
    local own=$BASHPID
    DEVCHECK_SIM_PROCESSES=1:0 expect_status 3 "$devcheck" ps --json ps.json
    expect_text stdout 'process 0 holds a GPU and could not be read'
    expect_json ps.json '[.verdict, (.snapshot.processes | length), .snapshot.unreadable[].pid]' '["unchecked",1,0]'
    if [[ $(readlink /proc/self/ns/pid) != 'pid:[4026531836]' ]]; then
        DEVCHECK_SIM_PROCESSES=1:$own expect_status 3 "$devcheck" ps
        expect_text stdout 'has loaded no GPU driver'
    fi
}

test_a_node_with_no_process_or_no_gpu_is_unchecked() {
    node 2
    expect_ps 3 ''
    expect_text stdout 'no process'
    expect_no_text stdout device-mismatch
    DEVCHECK_SIM_GPUS=0 expect_ps 3 ''
    expect_text stdout 'no GPU is found'
    expect_status 2 "$devcheck" ps now.json
}

test_a_gpu_has_the_uuid_and_address_that_its_runtime_gives() {
    node 2
    export DEVCHECK_SIM_PCI=1a2b:fd:1f.0,0000:02:00.0
    rank 0 1 --device=0
    expect_status 0 "$devcheck" probe --json probe.json
    expect_status 0 "$devcheck" ps --json ps.json
    expect_json ps.json '[.nodes[].gpus[] | [.uuid, .pci]] | sort' "$(jq -c '[.gpus[] | [.uuid, .pci]] | sort' probe.json)"
}

run_tests
