#!/usr/bin/env bash
# Fuzz properties with libFuzzer or AFL++, and shrink what fails.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=scripts/lib/options.sh
. scripts/lib/options.sh
# shellcheck source=scripts/lib/engines.sh
. scripts/lib/engines.sh

usage() {
    cat <<END
Usage: ./dev fuzz [--engine libfuzzer|afl] [--seconds N] [--jobs N] [--keep] [TARGET...]
Fuzzes each target, by default all, under AddressSanitizer and fatal UBSan. Logs, failing inputs
and the corpus that grows from run to run are in fuzz-out/.

  --engine NAME  libfuzzer (the default) or afl
  --seconds N    for each target (60)
  --jobs N       targets at a time (one for each core)
  --keep         add each shrunk failure to fuzz/corpus/, where it is a regression test

Example: ./dev fuzz --engine afl --seconds 10 devid_releases

Targets:
$(all_properties | xargs | fold -s -w 96 | sed 's/^/  /; s/ $//')
END
}

read_options() {
    while (($#)); do
        case $1 in
        --engine) engine=${2:-} && shift ;;
        --seconds) seconds=$(positive "$1" "${2:-}") && shift || exit ;;
        --jobs) jobs=$(positive "$1" "${2:-}") && shift || exit ;;
        --keep) keep=true ;;
        -*) common_option "$1" ;;
        *)
            targets+=("${1#//fuzz:}")
            all_properties | grep -xF -- "${targets[-1]}" >/dev/null ||
                die "there is no target '$1'; --help lists them"
            ;;
        esac
        shift || true
    done
    engine=${engine,,}
    engine=${engine%++}
    [[ $engine == libfuzzer || $engine == afl ]] ||
        die "--engine must be libfuzzer or afl, not '$engine'"
    ((${#targets[@]})) || mapfile -t targets < <(all_properties)
    mapfile -t targets < <(printf '%s\n' "${targets[@]}" | sort -u)
}

row() { printf '%-8s %-24s %s\n' "$@"; }

fuzz_one() {
    local name=$1 directory=$results/$1 verdict=ok seeds=(fuzz/corpus/"$1"/*)
    if [[ ! -x $programs/${name}_bin ]]; then
        row skipped "$name" "it needs something that this machine lacks"
        return
    fi
    mkdir -p "$directory/corpus"
    ((${#seeds[@]} == 0)) || cp "${seeds[@]}" "$directory/corpus"
    if ! search "$engine" "$name" "$programs/${name}_bin" "$directory" "$seconds"; then
        row FAILED "$name" "$engine could not run it: see $directory/log"
        return
    fi
    [[ -z $(ls "$directory/found") ]] || verdict=FAILED
    row $verdict "$name" \
        "$(printf '%10d executions, %7d a second' "$executions" $((executions * 1000 / milliseconds)))"
}

shrink_found() {
    local name=$1 directory=$results/$1 save=$results/$1/shrunk replay=$programs/$1 input
    echo
    if [[ -z $(ls "$directory/found") ]]; then
        tail -n 20 "$directory/log"
        return
    fi
    ! $keep || save=$PWD/fuzz/corpus/$name
    quiet_bazel build --config="asan-$engine" "//fuzz:$name"
    for input in "$directory"/found/*; do
        among_data "$replay" "$replay" "$input" >/dev/null 2>&1 && continue
        among_data "$replay" "$replay" --shrink "$input" --save "$save" || return 0
    done
    echo "$name: what is in $directory/found does not fail on its own. The log ends:"
    tail -n 40 "$directory/log"
}

engine=libfuzzer seconds=60 jobs=$(nproc) keep=false targets=()
mapfile -t words < <(split_options "$@")
read_options "${words[@]}"

need_packages "${fuzz_packages[@]}"
need_bazel
say "building ${#targets[@]} of the fuzz targets for $engine"
labels=("${targets[@]/#///fuzz:}")
quiet_bazel build --config="asan-$engine" --skip_incompatible_explicit_targets "${labels[@]/%/_bin}"
programs=$(programs_of --config="asan-$engine")
results=$PWD/fuzz-out/$engine
mkdir -p "$results"

say "fuzzing each for $seconds s, $jobs at a time"
{
    for name in "${targets[@]}"; do
        (($(jobs -rp | wc -l) < jobs)) || wait -n
        fuzz_one "$name" &
    done
    wait
} | tee "$results/summary"

mapfile -t failed < <(awk '$1 == "FAILED" { print $2 }' "$results/summary")
for name in "${failed[@]}"; do
    shrink_found "$name"
done
((${#failed[@]} == 0 && $(wc -l <"$results/summary") == ${#targets[@]})) || exit 1
grep -q '^ok' "$results/summary" || exit 3
