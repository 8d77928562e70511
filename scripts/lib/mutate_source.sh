# shellcheck shell=bash disable=SC2154
# Tries a seeded sample of the mutants of src/, each through Bazel, whose sandbox contains them.

# Prints FILE, NUMBER, LINE and NAME for every mutant, in the order that the seed gives.
shuffled_mutants() {
    local file
    while read -r file; do
        "$mutants" "$file" | sed "s|^|$file\t|"
    done < <(find "${chosen[@]}" -name '*.c') | sort -R --random-source=<(md5sum <<<"$seed")
}

# tests_of FILE: those under the mirror of its folder in tests/, and the properties that link it.
# The whole suite would take minutes for each survivor, so it serves only where there is no mirror,
# and under --survivors.
tests_of() {
    local folder=${1%/*} scope=//...
    until [[ -e $folder/BUILD ]]; do folder=${folder%/*}; done
    if [[ -d tests/${folder#src/} ]] && ! $only_survivors; then
        scope="//tests/${folder#src/}/... + rdeps(//props/..., kind(cc_library, //$folder:*), 2)"
    fi
    bazel query "kind(test, rdeps(//..., //$folder:${1#"$folder/"}) intersect ($scope))
        except attr(tags, 'manual|local', //...)" 2>"$work/log" || die "$(<"$work/log")"
}

object_sums() { find bazel-bin/src/ -name "$(basename "$1" .c).pic.o" -exec cksum {} +; }

passes() {
    bazel test --notest_keep_going --test_runner_fail_fast --skip_incompatible_explicit_targets \
        --local_test_jobs="$jobs" --test_timeout=150 "$@" >"$work/log" 2>&1
}

# try_mutant FILE NUMBER: sets $verdict.
try_mutant() {
    local tests before
    tests_of "$1" >"$work/tests"
    mapfile -t tests <"$work/tests"
    verdict=survived
    ((${#tests[@]})) || return 0
    passes "${tests[@]}" || die "$(<"$work/log")"$'\n'"the tests of $1 fail with no mutant"
    before=$(object_sums "$1")
    cp "$1" "$work/original.c"
    "$mutants" "$work/original.c" "$2" >"$1"
    if passes "${tests[@]}"; then
        [[ $(object_sums "$1") != "$before" ]] || verdict=identical
    elif (($? == 3)); then
        verdict=killed
    else
        verdict=invalid
    fi
    cp "$work/original.c" "$1"
}

# Goes on until $sample of them have built, and to other code than the original.
try_mutants() {
    local file number line name counted=0
    while ((counted < sample)) && IFS=$'\t' read -r -u 3 file number line name; do
        try_mutant "$file" "$number"
        [[ $verdict == killed || $verdict == survived ]] || continue
        counted=$((counted + 1))
        printf '%s\t%s\t%s\t%s\n' "$verdict" "$file" "$line" "$name"
    done 3<"$work/plan"
}

mutate_source() {
    local history=$work/../survivors
    shuffled_mutants >"$work/plan"
    if $only_survivors; then
        [[ -s $history ]] || die "the last run left no survivor"
        awk -F '\t' 'FILENAME != "-" { left[$2, $4]++; next } left[$1, $4]-- > 0' "$history" - \
            <"$work/plan" >"$work/left"
        mv "$work/left" "$work/plan"
    fi
    try_mutants | show_progress "$sample" >"$work/verdicts"
    awk -F '\t' '$1 == "survived"' "$work/verdicts" | sort -t $'\t' -k2,2 -k3,3n >"$history"
    awk -F '\t' '{ printf "%s:%d: survived: %s\n", $2, $3, $4 }' "$history"
    echo "$(grep -c ^killed "$work/verdicts") of $(wc -l <"$work/verdicts") mutants killed"
}
