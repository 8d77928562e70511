# shellcheck shell=bash disable=SC2154
# Building and running one fuzz target under one engine.

longest_input=16384
hang_seconds=20

properties_in() { sed -n "/^$1 = /,/^}/"' s/^ *"\([a-z0-9_]*\)": .*/\1/p' props/properties.bzl | sort -u; }

all_properties() { properties_in PROPERTIES; }

# programs_of OPTION...: the directory that holds the programs of //fuzz under these options.
programs_of() { echo "$(bazel info "$@" bazel-bin 2>/dev/null)/fuzz"; }

# among_data PROGRAM COMMAND...: runs COMMAND where PROGRAM's data files are, as a test would be.
among_data() (
    cd "$1.runfiles/devcheck" || exit
    temporary=$(mktemp -d)
    trap 'rm -rf "$temporary"' EXIT
    TEST_TMPDIR=$temporary TMPDIR=$temporary "${@:2}"
)

# Each search_ENGINE NAME PROGRAM DIRECTORY SECONDS starts from DIRECTORY/corpus and adds to it. It
# sets $executions, leaves what fails in DIRECTORY/found, and fails only if the engine itself does.

search_libfuzzer() {
    local dictionary=("$PWD"/fuzz/dictionaries/"$1".dic[t])
    among_data "$2" "$2" -max_total_time="$4" -timeout=$hang_seconds -max_len=$longest_input \
        -len_control=20 -close_fd_mask=3 -print_final_stats=1 -artifact_prefix="$3/found/" \
        -report_slow_units=$hang_seconds "${dictionary[@]/#/-dict=}" "$3/corpus" >"$3/log" 2>&1 ||
        [[ -n $(ls "$3/found") ]] || return 1
    executions=$(sed -n 's/^stat::number_of_executed_units: *//p' "$3/log")
}

search_afl() {
    local dictionary=("$PWD"/fuzz/dictionaries/"$1".dic[t]) seeds found
    # AFL++ needs an input to start from: this is the one that its driver plays first in any case.
    # It would pass over starting inputs that fail, so they are tried here.
    printf '##SI' >"$3/corpus/warm-up"
    seeds=("$3"/corpus/*)
    executions=${#seeds[@]}
    if ! AFL_IGNORE_PROBLEMS=1 among_data "$2" timeout $((hang_seconds * 10)) "$2" "${seeds[@]}" \
        >"$3/log" 2>&1; then
        cp "${seeds[@]}" "$3/found"
        return
    fi
    rm -rf "$3/afl"
    AFL_NO_UI=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_BENCH_UNTIL_CRASH=1 AFL_FAST_CAL=1 \
        AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_IGNORE_PROBLEMS=1 \
        among_data "$2" afl-fuzz -V "$4" -t ${hang_seconds}000 -G $longest_input \
        "${dictionary[@]/#/-x}" -i "$3/corpus" -o "$3/afl" -- "$2" >"$3/log" 2>&1 || return 1
    executions=$(sed -n 's/^execs_done *: *//p' "$3/afl/default/fuzzer_stats")
    for found in "$3"/afl/default/{crashes,hangs}/id*; do
        cp "$found" "$3/found/$(cksum <"$found" | tr ' ' -)"
    done
    for found in "$3"/afl/default/queue/id*src*; do
        cp "$found" "$3/corpus/$(cksum <"$found" | tr ' ' -)"
    done
}

# search ENGINE NAME PROGRAM DIRECTORY SECONDS: as above, and sets $milliseconds.
search() {
    local start=${EPOCHREALTIME//[.,]/}
    rm -rf "$4/found"
    mkdir -p "$4/corpus" "$4/found"
    executions=0
    "search_$1" "${@:2}" && ((executions > 0)) || return 1
    # shellcheck disable=SC2034 # for the caller
    milliseconds=$(((${EPOCHREALTIME//[.,]/} - start) / 1000 + 1))
}

shopt -s nullglob
