#!/usr/bin/env bash
# Damage ref/, or a sample of src/, in small ways, and see that the tests notice: [PATH...]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=scripts/lib/options.sh
. scripts/lib/options.sh
# shellcheck source=scripts/lib/scratch.sh
. scripts/lib/scratch.sh
# shellcheck source=scripts/lib/reference.sh
. scripts/lib/reference.sh
# shellcheck source=scripts/lib/mutate_reference.sh
. scripts/lib/mutate_reference.sh
# shellcheck source=scripts/lib/mutate_source.sh
. scripts/lib/mutate_source.sh

target_percent=98

usage() {
    cat <<END
Usage: ./dev mutate [--jobs N] [--survivors] [--sample N [--seed N]] [PATH...]
Changes each operator and constant of ref/ and deletes each statement, one at a time, and runs the C
tests that need only ref/. A mutant that passes them needs a test, or else a reason in
$explanations/FILE.txt: its name as printed here, then the reason, indented.
Exits with 1 if a reason is missing or out of date, or if all of ref/ scores under $target_percent%.

  --sample N   try N mutants of src/ instead, each under the nearest tests that run its line
  --seed N     draws that sample (1)
  --survivors  keep the last run's kills in files that have not changed, and try the rest; this also
               resumes a run that was stopped. Survivors of src/ then meet all such tests
  --jobs N     mutants or tests at a time (one for each core)

Examples: ./dev mutate ref/setting
          ./dev mutate --sample 20 src/command/run
END
}

# show_progress TOTAL: copies verdicts through, with a line that is rewritten on a terminal and repeated in a log.
show_progress() {
    local row finished=0 survived=0 shown=$SECONDS total=$1 ending=$'\n' period=30
    [[ ! -t 2 ]] || ending=$'\r' period=1
    while IFS= read -r row; do
        printf '%s\n' "$row"
        [[ $row != survived* ]] || survived=$((survived + 1))
        if ((++finished == total || SECONDS - shown >= period)); then
            shown=$SECONDS
            ((finished < total)) || ending=$'\n'
            printf 'dev: %d of %d mutants, %d survived, %d s%s' \
                $finished "$total" $survived $SECONDS "$ending" >&2
        fi
    done
    ((finished == total || sample > 0)) || die "only $finished of $total mutants were judged"
}

paths=() chosen=() jobs=$(nproc) only_survivors=false sample=0 seed=1
mapfile -t words < <(split_options "$@")
set -- "${words[@]}"
while (($#)); do
    case $1 in
    --jobs) jobs=$(positive "$1" "${2:-}") && shift || exit ;;
    --sample) sample=$(positive "$1" "${2:-}") && shift || exit ;;
    --seed) seed=$(positive "$1" "${2:-}") && shift || exit ;;
    --survivors) only_survivors=true ;;
    -*) common_option "$1" ;;
    *) paths+=("$1") ;;
    esac
    shift
done

subject=reference
if ((sample)); then
    subject=source chosen=("${paths[@]:-src}")
    for path in "${chosen[@]}"; do
        [[ -e $path && $path/ == src/* ]] || die "'$path' is no file or folder of src/"
    done
else
    for path in "${paths[@]}"; do choose_file "$path"; done
fi

need_packages "${fuzz_packages[@]}" "${test_packages[@]}"
need_bazel
enter_scratch "$subject"
quiet_bazel build //tools/mutate:mutants
mutants=$work/mutants
cp bazel-bin/tools/mutate/mutants "$mutants"
"mutate_$subject"
