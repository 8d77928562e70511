#!/usr/bin/env bash
# Plant each historical defect in a copy, and time how soon each driver finds it.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=scripts/lib/options.sh
. scripts/lib/options.sh
# shellcheck source=scripts/lib/scratch.sh
. scripts/lib/scratch.sh
# shellcheck source=scripts/lib/engines.sh
. scripts/lib/engines.sh

usage() {
    cat <<END
Usage: ./dev museum [--seconds N] [--check] [EXHIBIT...]
Applies each patch of tools/museum/ to a copy of the checkout with no corpus, and has the seeded
test, libFuzzer and AFL++ each look for it. Prints the seconds and cases that took, and the lines of
the shrunk case. Exits with 1 if a driver misses one.

  --seconds N  how long a fuzzer may look (10)
  --check      only see that each patch still fits the code and names a property

Example: ./dev museum encoder-3.6.00

Exhibits:
$(all_exhibits | sed 's/^/  /')
END
}

all_exhibits() { basename -s .patch tools/museum/*.patch; }

property_of() { sed -n 's/^Property: //p' "tools/museum/$1.patch"; }

plant() {
    patch -s -p1 --forward --no-backup-if-mismatch "${@:2}" <"tools/museum/$1.patch" >&2 ||
        die "tools/museum/$1.patch no longer fits the code"
}

# Each find_by_DRIVER PROPERTY REPORT writes the shrunk case to REPORT and sets $milliseconds and
# $executions, or fails.

find_by_seeds() {
    local program=$programs/$1 start
    quiet_bazel build "//fuzz:$1"
    start=${EPOCHREALTIME//[.,]/}
    ! among_data "$program" "$program" --test >"$2" 2>&1 || return 1
    milliseconds=$(((${EPOCHREALTIME//[.,]/} - start) / 1000))
    executions=$(sed -n 's/^  found in: .*--cases //p' "$2")
    : "${executions:=1}"
    ! among_data "$program" "$program" --test --shrink >"$2" 2>&1
}

find_by_fuzzer() {
    local program=$programs/$1 directory=${2%.txt}
    quiet_bazel build "${options[@]}" "//fuzz:$1" "//fuzz:$1_bin"
    search "$driver" "$1" "${program}_bin" "$directory" "$seconds" ||
        die "$driver could not run $1: see $directory/log"
    [[ -n $(ls "$directory/found") ]] &&
        ! among_data "$program" "$program" --shrink "$directory/found" >"$2" 2>&1
}

# Prints a cell of the table.
visit() {
    local property report=$work/$1.$driver.txt finder=find_by_fuzzer milliseconds executions
    property=$(property_of "$1")
    [[ $driver != seeds ]] || finder=find_by_seeds
    if [[ $driver != seeds ]] && ! all_properties | grep -xF "$property" >/dev/null; then
        printf '%20s' 'not fuzzed'
        return
    fi
    plant "$1"
    if $finder "$property" "$report" && grep -q '^  shrunk from' "$report"; then
        printf '%2d.%02d %8d %5d' $((milliseconds / 1000)) $((milliseconds % 1000 / 10)) "$executions" \
            "$(sed -n '/^  of .* draws/,$p' "$report" | grep -c '^    .* = ')"
    else
        printf '%20s' MISSED
    fi
    plant "$1" --reverse
}

seconds=10 only_check=false exhibits=()
mapfile -t words < <(split_options "$@")
set -- "${words[@]}"
while (($#)); do
    case $1 in
    --seconds) seconds=$(positive "$1" "${2:-}") && shift || exit ;;
    --check) only_check=true ;;
    -*) common_option "$1" ;;
    *)
        exhibits+=("$(basename "$1" .patch)")
        [[ -f tools/museum/${exhibits[-1]}.patch ]] || die "there is no exhibit '$1'; see --help"
        ;;
    esac
    shift
done
((${#exhibits[@]})) || mapfile -t exhibits < <(all_exhibits)

need_packages "${fuzz_packages[@]}"
for exhibit in "${exhibits[@]}"; do
    plant "$exhibit" --dry-run
    properties_in '.*PROPERTIES' | grep -xF "$(property_of "$exhibit")" >/dev/null ||
        die "tools/museum/$exhibit.patch names no property"
done
! $only_check || exit 0

need_bazel
enter_scratch museum
rm -r fuzz/corpus

declare -A cells
for driver in seeds libfuzzer afl; do
    say "looking with $driver"
    options=(--config="asan-$driver")
    [[ $driver != seeds ]] || options=()
    programs=$(programs_of "${options[@]}")
    for exhibit in "${exhibits[@]}"; do
        cells[$exhibit]+="   $(visit "$exhibit")"
    done
done

for exhibit in "${exhibits[@]}"; do
    printf '== %s\n%s\n\n' "$exhibit" "$(sed -n '/^  replay/d; /^[a-z_]*: \(failed\|crashed\|hung\)/,$p' \
        "$work/$exhibit.seeds.txt")"
done
printf '%-24s   %-20s   %-20s   %s\n' '' seeded libFuzzer AFL++
printf '%-24s' exhibit
printf '   %5s %8s %5s' s cases lines s cases lines s cases lines
echo
for exhibit in "${exhibits[@]}"; do
    printf '%-24s%s\n' "$exhibit" "${cells[$exhibit]}"
done
say "logs and shrunk cases are in $(realpath "$work")"
[[ ${cells[*]} != *MISSED* ]]
