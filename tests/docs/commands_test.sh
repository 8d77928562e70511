#!/usr/bin/env bash
# Runs every command of the README and the tutorial, and the `console` blocks of the other pages,
# and compares the output with what the page shows. Usage: commands_test.sh HIPCC MPIRUN
. tests/harness/harness.sh

here=$root/tests/docs hipcc=$1 mpirun=$2
scratch=$(mktemp -d /tmp/devcheck.XXXXXX) # short, since Open MPI's sockets lie in it
trap 'rm -rf "$scratch"' EXIT

# What a reader has after `./dev install ~/.local`, in a checkout.
set_up() {
    unset TEST_TARGET # which a report would name
    mkdir home bin
    cp -rL "$root/examples" .
    ln -s "$root/packaging/prefix" home/.local
    ln -s "$(command -v "$mpirun")" bin/mpirun
    export HOME=$PWD/home TMPDIR=$scratch DEVCHECK_CLAIMS=$PWD/claims PATH=$PWD/bin:${hipcc%/*}:$PATH
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_oob_tcp_if_include=lo
    export OMPI_MCA_rmaps_base_oversubscribe=1 HWLOC_PLUGINS_PATH=/nonexistent
}

is_run_elsewhere() { sed -nE 's/^[a-z]+ +[^ ]+ +//p' "$here/elsewhere.txt" | grep -xF -- "$1" >/dev/null; }

# play PAGE ALL: one shell runs the page's commands. One whose output is not shown must succeed.
play() {
    local steps step command status=0
    steps=$(mktemp -d)
    (cd "$steps" && awk -v all="$2" -f "$here/commands.awk" "$1") || fail "$1 cannot be read"
    [[ -e $steps/1.command ]] || fail "$1 has no command"
    for ((step = 1; ; step++)); do
        [[ -e $steps/$step.command ]] || return 0
        command=$(<"$steps/$step.command")
        if is_run_elsewhere "$command"; then continue; fi
        # The last status is restored for `echo $?`.
        eval "(exit $status); $command" >"$steps/raw" 2>&1 </dev/null && status=0 || status=$?
        sed -E "s/\\b$(hostname)\\b/node1/g" "$steps/raw" >stdout
        if [[ -s $steps/$step.shown ]]; then
            awk -f "$here/matches.awk" "$steps/$step.shown" stdout ||
                fail "$1 shows other output for: $command"$'\n'"$(<"$steps/$step.shown")"
        elif ((status != 0)); then
            fail "$1: status $status from: $command"
        fi
    done
}

test_the_readme() {
    set_up
    PATH=$HOME/.local/bin:$PATH
    play "$root/README.md" 1
}

test_the_tutorial() {
    set_up
    play "$root/docs/tutorial.md" 1
}

test_the_other_pages() {
    set_up
    PATH=$HOME/.local/bin:$PATH
    local page
    for page in $(cd "$root" && grep -l '^```console' docs/*.md | grep -v -e tutorial -e install); do
        play "$root/$page" 0
    done
}

# shellcheck disable=SC2016 # these are pages
test_a_wrong_page_fails() {
    local page
    printf '```console\n$ seq 3; echo "a.c (d)"\n1\n...\n3\na... (d)\n$ false\n...\n$ echo $?\n1\n```\n' >right.md
    play "$PWD/right.md" 1
    for page in '```console\n$ seq 2\n1\n```' '```console\n$ echo abc\na.c\n```' '```sh\n./dev unheard-of\n```' \
        '```sh\ntrue\n```\n\n    hidden' '```sh\ntrue\n```\n```\nhidden\n```'; do
        printf '%b\n' "$page" >wrong.md
        if (play "$PWD/wrong.md" 1) >/dev/null 2>&1; then fail "this passed: $page"; fi
    done
}

run_tests
