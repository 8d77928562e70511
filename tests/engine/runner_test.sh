#!/usr/bin/env bash
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh

planted=$root/tests/engine/planted

# expect_case LINE...: the draws that the report on stderr shows.
expect_case() { expect_equal "$(sed -n 's/^    //p' stderr)" "$(printf '%s\n' "$@")"; }

test_a_sound_property_passes() {
    expect_status 0 "$planted" sound --test
    expect_text stdout 'held in 201 cases'
}

test_a_failure_is_shrunk_and_its_command_replays_it() {
    expect_status 1 "$planted" fails --test --shrink
    expect_text stderr 'fails: failed at tests/engine/planted.c:'
    expect_case 'value = 1000 (0x3e8)'
    expect_status 1 "$planted" fails "$(sed -n 's|^  replay: bazel run .*//fuzz:fails -- ||p' stderr)"
    expect_case 'value = 1000 (0x3e8)'
}

test_the_seed_in_a_report_finds_the_same_case() {
    DEVCHECK_SEED=77 expect_status 1 "$planted" fails --test
    mv stderr first
    read -ra seed < <(sed -n 's/^  found in: //p' first)
    expect_equal "${seed[*]:0:2}" '--seed 77'
    expect_status 1 "$planted" fails "${seed[@]}"
    cmp first stderr
}

test_shrinking_keeps_to_the_check_that_failed() {
    expect_status 1 "$planted" fails_twice --shrink --tape 50c3
    expect_case 'value = 1000 (0x3e8)'
}

test_a_crash_from_a_fuzzer_is_shrunk_and_saved() {
    printf 'any bytes at all' >'crash 1'
    expect_status 1 "$planted" crashes --shrink 'crash 1' --save kept
    expect_text stderr 'crashes: crashed: Aborted'
    expect_equal "$(od -An -tu4 kept/* | xargs)" '0 1000'
}

test_an_exit_with_status_0_is_a_crash() {
    expect_status 1 "$planted" exits --test --shrink
    expect_text stderr 'crashed: exit status 0'
    expect_case 'value = 1000 (0x3e8)'
}

test_a_hang_is_shrunk() {
    DEVCHECK_CASE_TIMEOUT_MS=1000 expect_status 1 "$planted" hangs --shrink --tape 50c3
    expect_text stderr 'hangs: hung'
    expect_case 'value = 2'
}

test_a_dictionary_leads_to_text_that_is_shown_escaped() {
    mkdir -p fuzz/dictionaries
    printf '# saved on Windows\r\n\r\nquote="a\\"\\x0a\\\\"\r\n' >fuzz/dictionaries/misparses.dict
    expect_status 1 "$planted" misparses --test --shrink
    expect_case 'text = "\"\x0a"'
}

test_the_corpus_is_replayed() {
    expect_status 2 "$planted" fails
    expect_text stderr 'the corpus is empty'
    expect_status 0 "$planted" sound --cases 20 --save fuzz/corpus/fails
    expect_status 1 "$planted" fails
    expect_text stderr 'found in: fuzz/corpus/fails/'
}

test_state_between_cases_is_named() {
    expect_status 1 "$planted" keeps_state --tape 01 --tape 02
    expect_text stderr 'it keeps state'
    expect_status 1 "$planted" keeps_state --test --shrink
    expect_text stderr 'not shrunk'
    expect_text stderr '//fuzz:keeps_state -- --seed 1 --cases 2'
}

test_a_run_that_shows_nothing_fails() {
    expect_status 1 "$planted" checks_nothing --test
    expect_text stderr 'no case checked anything'
    expect_status 1 "$planted" discards --test
    expect_text stderr 'of 200 cases were discarded'
    expect_status 1 "$planted" misses_a_situation --test
    expect_text stderr 'no case reached "the impossible"'
    expect_status 0 "$planted" misses_a_situation --test --seed 2
}

test_bad_input_is_named() {
    expect_status 2 "$planted" sound --tape 0g
    expect_text stderr "'0g' is not a tape"
    expect_status 2 "$planted" sound --cases -1
    expect_text stderr "--cases must be a whole number, not '-1'"
    expect_status 2 "$planted" sound absent
    expect_text stderr 'cannot read absent'
    head -c 1048577 /dev/zero >long
    expect_status 2 "$planted" sound long
    expect_text stderr 'long is longer than a tape can be'
    mkdir -p fuzz/dictionaries
    printf '"fine"\n"\\n"\n' >fuzz/dictionaries/sound.dict
    expect_status 2 "$planted" sound --test
    expect_text stderr 'sound.dict:2:'
}

test_a_property_that_is_not_listed_fails_its_test() {
    expect_status 1 env -u XML_OUTPUT_FILE "$root/tests/engine/unlisted"
    expect_text stderr 'add forgotten to props/properties.bzl'
}

test_a_criterion_program_that_runs_no_test_fails() {
    expect_status 1 env -u XML_OUTPUT_FILE "$root/tests/engine/unlisted" --filter nothing/nothing
    expect_text stderr 'no test ran'
}

run_tests
