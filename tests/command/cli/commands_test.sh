#!/usr/bin/env bash
# What holds for every command, and `devcheck rules`.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
devcheck=$root/src/cli/devcheck

test_every_command_has_help_with_an_example() {
    local command
    for command in $("$devcheck" --help | sed -n 's/^  \([a-z]*\)   *[A-Z].*/\1/p'); do
        expect_status 0 "$devcheck" "$command" --help
        expect_text stdout Example
        ! grep -q '^  *$' stdout || fail 'argp has wrapped a text that just fills its line'
        expect_status 0 "$devcheck" "$command" -h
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
    expect_json stdout '.rules | length' 36
    expect_status 0 "$devcheck" rules fence-without-device
    expect_text stdout --repair
}

test_output_that_is_lost_is_an_error() {
    expect_status 2 "$devcheck" rules --json /dev/full
    expect_text stderr 'No space left'
}

test_an_output_path_that_was_left_out_overwrites_nothing() {
    local words
    printf '#!/bin/sh\n"$@"\n' >wrapper
    cp "$devcheck" program
    chmod u+w program
    for words in 'run --json' 'run --html' 'run --out' 'conform --junit' 'conform --out' \
        'decode --json'; do
        read -ra words <<<"$words"
        expect_status 2 "$devcheck" "${words[@]}" -- true
        expect_text stderr "${words[1]} needs a path to write to, not '--'"
        expect_status 2 "$devcheck" "${words[@]}" ./wrapper true
        expect_text stderr "would overwrite the program './wrapper'"
        expect_status 2 "$devcheck" "${words[@]}" program true
    done
    expect_text wrapper '#!/bin/sh'
    cmp "$devcheck" program
    expect_status 0 "$devcheck" rules --json ./--odd
    expect_status 0 "$devcheck" rules --json ./--odd
}

test_a_misplaced_word_is_shown_its_place() {
    expect_status 2 "$devcheck" run --forbid-default-instance solve -- true
    expect_text stderr 'write --forbid-default-instance=solve'
    expect_status 2 "$devcheck" assign --gpus 4 --kokkos-device-id=1
    expect_text stderr 'go after --'
}

test_a_command_that_only_a_shell_would_find_gets_advice() {
    local command
    ln -s /bin/true app
    for command in run 'bind --gpus 1'; do
        read -ra command <<<"$command"
        PATH=/usr/bin expect_status 2 "$devcheck" "${command[@]}" -- app
        expect_text stderr 'put ./ in front'
        expect_status 2 "$devcheck" "${command[@]}" -- TMPDIR=/tmp ./app
        expect_text stderr 'to set a variable'
        expect_status 2 "$devcheck" "${command[@]}" -- './app --steps=1'
        expect_text stderr 'leave out the quotes'
    done
}

test_files_are_saved_though_the_reader_has_left() {
    mkfifo pipe
    # shellcheck disable=SC2094 # 4 is left as a pipe with no reader
    exec 3<>pipe 4>pipe 3<&-
    "$devcheck" run --out job --json run.json -- true 2>&4 || true
    expect_json run.json .verdict '"unchecked"'
    "$devcheck" assign --gpus 4 --ranks 400 --json assign.json >&4 || true
    expect_json assign.json '.ranks | length' 400
}

run_tests
