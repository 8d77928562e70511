#!/usr/bin/env bash
# Makes docs/rules.md from page.md.in, the table of rules, and a run of each example.
#
#   bazel run //tools/rules_page     writes the page
#   generate.sh --print              prints it, from a tree of runfiles
#
# Lines of page.md.in that are not copied:
#   @severity NAME TEXT   a table row with all rules of that severity
#   @rule ID              the heading, severity, condition and remedy from the table
#   @command COMMAND      COMMAND, and the first finding of that rule that it prints
#   @planted COMMAND      that finding alone; COMMAND may use the functions below
#   @toured OPERATION     what a stored tour has of that rule and operation
set -euo pipefail
root=$PWD prefix=$PWD/packaging/prefix

die() {
    echo "rules_page: $*" >&2
    exit 1
}

# The examples must not depend on the caller's job or settings.
if [[ ! ${IS_CLEAN:-} ]]; then
    exec env -i IS_CLEAN=1 PATH="$prefix/bin:/usr/bin:/bin" TMPDIR="${TEST_TMPDIR:-/tmp}" \
        PAGE="${BUILD_WORKSPACE_DIRECTORY:-.}/docs/rules.md" bash "$0" "$@"
fi

# simulated GPUS [--OPTION] app|scenario ARGUMENT...
simulated() {
    local options=(--simulate "cuda:$1")
    shift
    [[ $1 != --* ]] || { options+=("$1") && shift; }
    DEVCHECK_SIM_NODE=1 devcheck run "${options[@]}" -- "./$1" "${@:2}" 2>&1
}

# `run` itself must find the simulated NVML, which --simulate gives only to the program.
beside_another_job() {
    sleep 60 >/dev/null 2>&1 &
    LD_LIBRARY_PATH=$prefix/lib/devcheck/sim/cuda DEVCHECK_SIM_NODE=$$ DEVCHECK_SIM_PROCESSES=0:$! \
        devcheck run -- "./$1" 2>&1 | sed -E -e 's/GPU-[0-9a-f-]+/GPU-.../' -e "s/process $! \\([^)]*\\)/process 99 (...)/"
    kill $!
}

# Chooses among findings that may come in any order.
from() { sed -n "/$1/,\$p"; }

replayed() { devcheck conform "./$1" --timeout 1 --replay "$root/tools/rules_page/scenarios/$rule.json"; }

# The first finding of $rule on standard input, less what differs between runs and builds.
first_finding() {
    awk -v rule="$rule" '
        found && !/^  / { done = 1 }
        !found && $0 ~ "^(error|warning|advice)\\[" rule "\\]" { found = 1 }
        found && !done && !/^  (in|from|program:|replay:|reproducer:) / { lines[count++] = $0 }
        END {
            # The last line is the remedy, unless findings that share it follow.
            if (count > 1 && lines[count - 1] ~ /\.$/) count--
            for (i = 0; i < count; i++) print lines[i]
        }' |
        sed -E -e "s/ on $(hostname)\\b/ on node1/" -e 's/process [0-9]+ on/process 1234 on/' \
            -e 's/, at offset 0x[0-9a-f]+//' -e 's/(GPU-[0-9a-f]{8})-[0-9a-f-]+/\1-.../' \
            -e 's/grows by [0-9.]+ bytes/grows by ... bytes/'
}

# example KIND TEXT
example() {
    [[ $2 ]] || die "the example of $rule shows no such finding"
    # shellcheck disable=SC2016 # Markdown's backquotes
    printf '\n```%s\n%s\n```\n' "$1" "$2"
    echo "$rule" >>shown
}

expand() {
    local line directive rest finding
    printf '<!-- Generated from ref/verdict/rules.c and tools/rules_page/page.md.in. Edit those, and run\n'
    printf '     bazel run //tools/rules_page -->\n'
    while IFS= read -r -u 3 line; do
        read -r directive rest <<<"$line"
        case $directive in
        @severity)
            jq -r --arg name "${rest%% *}" --arg effect "${rest#* }" '"| \($name) | \($effect) | \(
                [.rules[] | select(.severity == $name).rule | "[\(.)](#\(.))"] | sort | join(", ")) |"' rules.json
            ;;
        @rule)
            rule=$rest
            jq -er --arg rule "$rule" '.rules[] | select(.rule == $rule) |
                "### \(.rule)\n\n*\(.severity[:1] | ascii_upcase)\(.severity[1:]).* \(.fires_when)\n\n*Remedy.* \(.remedy)"' \
                rules.json || die "there is no rule $rule"
            ;;
        @command | @planted)
            finding=$({ eval "$rest" 2>&1 || true; } | first_finding)
            [[ $directive == @planted || ! $finding ]] || finding="\$ $rest"$'\n...\n'$finding
            example text "$finding"
            ;;
        @toured)
            example json "$(jq -c --arg rule "$rule" --arg operation "$rest" \
                'first(.findings[] | select(.rule == $rule and .operation == $operation))' tour.json)"
            ;;
        @*) die "there is no $directive" ;;
        *) printf '%s\n' "$line" ;;
        esac
    done 3<"$root/tools/rules_page/page.md.in"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ln -s "$root/gpu_tests/sim/cuda_app" app
ln -s "$prefix/lib/devcheck/gpu_tests/scenario_cuda" scenario
ln -s "$root"/tests/command/conform/{planted,planted_chain,misspelt}.so .
awk -v apis=cuda -v packages=2 -v cores=4 -v threads=1 -v domains='0 1' -v partitions=1 \
    -f "$root/tests/command/placement/topology.awk" >node.xml
devcheck rules --json rules.json >/dev/null
mkdir tour
tar -xf "$root/tests/tour/runs/cuda-4.7.99-virtual.tar.xz" -C tour
"$prefix/lib/devcheck/gpu_tests/gpu_tests" --tour --stored tour --json tour.json >/dev/null

expand >page.md
missing=$(jq -r '.rules[].rule' rules.json | grep -vxFf shown) &&
    die "page.md.in has no example of $missing"
if [[ ${1:-} == --print ]]; then cat page.md; else cp page.md "$PAGE"; fi
