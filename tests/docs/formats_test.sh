#!/usr/bin/env bash
# The files of examples/formats open, and have the keys that devcheck writes today. Fresh ones are
# left among the test's outputs, to copy over those that are stale.
. tests/harness/harness.sh
. tests/command/ps/running.sh

examples=$root/examples/formats prefix=$root/packaging/prefix
PATH=$prefix/bin:$PATH

keys() { cat "$@" | jq -r '(.record // .event // "") as $kind | paths | "\($kind) \(map(strings) | join("."))"' | sort -u; }

# expect_current NAME FILE: FILE is what the example NAME would be if it were made now.
expect_current() {
    local fresh=$TEST_UNDECLARED_OUTPUTS_DIR/$1
    mkdir -p "${fresh%/*}"
    sed -E -e "s|$(pwd -P)|/home/user|g" -e "s/\\b$(hostname)\\b/node1/g" \
        -e 's/(node1\.|"pid": ?)[0-9]+/\1722/g' "$2" >"$fresh"
    diff <(keys "$examples/$1") <(keys "$fresh") || { stale=1 && echo "examples/formats/$1 is stale; copy it from the outputs of this test"; }
}

set_up() {
    stale=0
    cp -L "$root/gpu_tests/sim/cuda_app" app
    export LD_LIBRARY_PATH=$prefix/lib/devcheck/sim/cuda DEVCHECK_SIM_GPUS=2 DEVCHECK_SIM_NODE=$((RANDOM + 100))
    export SLURM_JOB_ID=1234 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_STEP_NUM_TASKS=1
}

test_a_run_and_its_verdict() {
    set_up
    expect_status 1 env -u TEST_TARGET devcheck run --simulate cuda:2 --out run --trace --sample 100 \
        --json verdict.json --forbid-default-instance=solve -- ./app --kokkos-device-id=1 --region=solve --kernels=1
    expect_current run/run.json run/run.json
    expect_current run/node1.722.0.jsonl run/*.jsonl
    expect_current run/node1.722.0.trace run/*.trace
    expect_current run/rank0.node1.722.0.profile run/*.profile
    expect_current verdict.json verdict.json
    ((!stale))
}

test_the_stored_run_opens_and_its_suppressions_cover_it() {
    cp -rL "$examples/run" .
    expect_status 1 devcheck report run --json again.json
    expect_json again.json '[.incomplete, .traces, (.profile | length), ([.findings[].rule] | unique)]' \
        '[false,1,1,["default-instance","fence-without-device"]]'
    expect_status 0 devcheck report run --strict --suppressions "$examples/devcheck.supp" --json again.json
    expect_json again.json '[.findings, (.suppressed | length > 0)]' '[[],true]'
}

test_a_snapshot() {
    set_up
    ./app "$stop_itself" >/dev/null &
    # shellcheck disable=SC2064 # this very process
    trap "kill -KILL $!" EXIT
    wait_until_stopped $!
    expect_status 0 devcheck ps --json ps.json
    expect_current ps.json ps.json
    ((!stale))
    expect_status 0 devcheck report "$examples/ps.json"
}

test_a_prediction_and_a_probe() {
    set_up
    expect_status 0 devcheck assign --gpus 2 --ranks 2 --json assign.json
    expect_current assign.json assign.json
    CUDA_VISIBLE_DEVICES=1 expect_status 0 devcheck probe --json probe.json
    expect_current probe.json probe.json
    ((!stale))
}

test_a_replay_file() {
    expect_status 0 devcheck conform "$prefix/lib/libdevcheck_sampler.so" --replay "$examples/replay.json" --json conform.json
    expect_json conform.json .scenarios 1
}

run_tests
