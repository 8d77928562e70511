#!/usr/bin/env bash
# The checker loaded by the installed Kokkos itself, with no `devcheck run`.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
checker=$root/src/checker/libdevcheck.so
sampler=$root/src/sampler/libdevcheck_sampler.so
heat=$root/examples/heat/heat

test_one_variable_is_enough_and_results_stay_the_same() {
    "$heat" >alone
    KOKKOS_PROFILE_LIBRARY=$checker expect_status 0 "$heat"
    cmp alone stdout
    expect_text stderr '0 errors and 0 warnings'
}

test_a_chain_given_by_flag_is_followed() {
    KOKKOS_TOOLS_SAMPLER_SKIP=9 DEVCHECK_OUT='new dir/run' expect_status 0 "$heat" \
        "--kokkos-tools-library=$sampler;$checker"
    jq -s 'map(select(.record == "totals")) | last' 'new dir'/run/*.jsonl >totals
    expect_json totals .kernels 10
}

test_a_tool_that_is_listed_again_further_on_runs_once() {
    "$heat" >alone
    KOKKOS_PROFILE_LIBRARY="$checker;$sampler;$checker" expect_status 0 timeout 30 "$heat"
    cmp alone stdout
    expect_text stderr 'twice'
    expect_text stderr '0 errors and 0 warnings'
}

test_another_tool_that_leads_back_is_given_up() {
    local ours
    "$heat" >alone
    for ours in "$checker" "$sampler"; do
        KOKKOS_PROFILE_LIBRARY="$ours;$root/tests/inprocess/checker/librelay.so;$ours" \
            expect_status 0 timeout 30 "$heat"
        cmp alone stdout
        expect_text stderr "librelay.so', which leads back here"
    done
}

test_it_needs_only_libc_and_exports_only_the_callbacks() {
    expect_equal "$(readelf -d "$checker" | grep NEEDED | grep -cvE 'lib(c|dl|pthread)\.so|ld-linux' || true)" 0
    expect_equal "$(nm -D -g --defined-only "$checker" | grep -c ' kokkosp_')" 34
    # The others are what GPU runtimes call as they start.
    expect_equal "$(nm -D -g --defined-only "$checker" |
        grep -cvE ' (kokkosp_.*|InitializeInjection|OnLoad|ompt_start_tool|xptiTrace(Init|Finish))$' || true)" 0
}

test_virtual_gpus_that_are_not_preloaded_are_not_ignored_in_silence() {
    DEVCHECK_VIRTUAL_GPUS=4 KOKKOS_PROFILE_LIBRARY=$checker expect_status 0 "$heat"
    expect_text stderr 'DEVCHECK_VIRTUAL_GPUS is not in effect'
}

run_tests
