#!/usr/bin/env bash
# Holds an installed tree to what 1.0.0 offered. Usage: test.sh HARNESS PREFIX PROGRAM
frozen=$(cd "$(dirname "$(readlink -f "$0")")" && pwd) prefix=$PWD/$2 program=$PWD/$3
# shellcheck source=/dev/null
. "$1"
devcheck=$prefix/bin/devcheck

test_a_program_builds_and_prints_the_same() {
    expect_status 0 "$program"
    expect_equal "$(<stdout)" "$(<"$frozen/program.txt")"
}

test_every_file_is_installed() {
    local file
    while read -r file; do
        [[ -s $prefix/$file ]] || fail "$file is gone"
    done <"$frozen/files.txt"
}

test_every_option_is_offered() {
    local command option
    while read -r command option; do
        "$devcheck" "$command" --help | grep -E -- "$option(\$|[ =[,])" >/dev/null ||
            fail "$command has lost $option"
    done <"$frozen/options.txt"
}

test_every_variable_is_known() {
    local file variable
    while read -r file variable; do
        grep -qaP "$variable\\x00" "$prefix/$file" || fail "$file has lost $variable"
    done <"$frozen/variables.txt"
}

test_commands_and_stored_files_give_the_same_status_keys_and_values() {
    local name status words
    cp -r "$frozen"/{run-directory,real-gpu-run,replay.json} "$prefix/lib/libdevcheck_sampler.so" .
    while read -r -u 3 name status words; do
        # shellcheck disable=SC2086 # the words of a command
        expect_status "$status" env -i PATH=/usr/bin:/bin TMPDIR="$PWD" "$devcheck" $words
        expect_equal "$name $(jq -c --slurpfile old "$frozen/outputs/$name.json" \
            --argjson of_this_machine "$([[ $name == probe ]] && echo true || echo false)" \
            -f "$frozen/lost.jq" stdout)" "$name []"
    done 3<"$frozen/commands.txt"
}

run_tests
