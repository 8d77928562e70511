#!/usr/bin/env bash
# What holds for every command, and `devcheck rules`.
# shellcheck source=props/harness/harness.sh
. props/harness/harness.sh
devcheck=$root/src/cli/devcheck

test_every_command_has_help_with_an_example() {
    local command
    for command in $("$devcheck" --help | sed -n 's/^  \([a-z]*\)   *[A-Z].*/\1/p'); do
        expect_status 0 "$devcheck" "$command" --help
        expect_text stdout Example
        expect_status 2 "$devcheck" "$command" --no-such-option
        expect_text stderr no-such-option
    done
    expect_equal "$command" rules
}

test_a_mistyped_command_or_rule_gets_a_suggestion() {
    expect_status 2 "$devcheck" rulse
    expect_text stderr "did you mean 'rules'"
    expect_status 2 "$devcheck" rules gpu_share
    expect_text stderr "did you mean 'gpu-shared'"
    expect_status 2 "$devcheck" $'\e[2J'
    expect_text stderr "'\\x1b[2J'"
}

test_rules_are_listed_and_explained() {
    expect_status 0 "$devcheck" rules --json -
    expect_json stdout '.rules | length' 27
    expect_status 0 "$devcheck" rules fence-without-device
    expect_text stdout --repair
}

test_output_that_is_lost_is_an_error() {
    expect_status 2 "$devcheck" rules --json /dev/full
    expect_text stderr 'No space left'
}

run_tests
