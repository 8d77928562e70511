# shellcheck shell=bash disable=SC2154
# Tries every mutant of ref/, each in a libref.so that is swapped in under tests built once.

explanations=tools/mutate/survivors
cpu_limits=()
declare -A test_numbers

# Undefined behaviour traps and unset variables have a fixed value, so that runs repeat.
compiler=(gcc -pipe -fsanitize=undefined -fsanitize-undefined-trap-on-error
    -ftrivial-auto-var-init=pattern)

# Writes $work/covering: FILE, LINE and a test that runs it, quickest test first.
map_tests() {
    local i cpu TIMEFORMAT='%3U %3S'
    for i in "${!reference_tests[@]}"; do
        cpu=$({ time run_against "$work/base" "${reference_tests[i]}" >"$work/log" 2>&1; } 2>&1) ||
            die "$(<"$work/log")"$'\n'"${reference_tests[i]} fails with no mutant"
        cpu=${cpu//[.,]/}
        cpu=$((10#${cpu% *} + 10#${cpu#* }))
        test_numbers[${reference_tests[i]#"$programs/"}]=$i
        cpu_limits[i]=$((1 + cpu * 3 / 1000))
        as_lcov "$work/coverage/$i.profdata" | awk -F '[:,]' -v test="$i" -v cpu="$cpu" '
            $1 == "SF" { file = $2 }
            $1 == "DA" && $3 > 0 { print cpu, file, $2, test }' >>"$work/lines"
    done
    sort -n "$work/lines" | cut -d' ' -f2- >"$work/covering"
}

# Prints FILE, NUMBER, LINE, the tests to run and NAME for each mutant of a file. A line that is never
# run, such as a table's, gets all tests that enter the file.
plan() {
    "$mutants" "$work/original/${1#ref/}" | awk -F '\t' -v OFS='\t' -v file="$1" -v all="${!reference_tests[*]}" '
        FILENAME != "-" {
            split($0, word, " ")
            if (word[1] != file) next
            of_line[word[2]] = of_line[word[2]] word[3] " "
            if (!entered[word[3]]++) of_file = of_file word[3] " "
            next
        }
        { name = $3 (seen[$3]++ ? " #" seen[$3] : "")
          print file, $1, $2, ($2 in of_line ? of_line[$2] : of_file ? of_file : all), name }
    ' "$work/covering" -
}

optimised() { gcc "${reference_flags[@]}" -O2 -S -o - -x c - <"$1"; }

# fails DIRECTORY TEST [CASE]: whether a test, or one case of it, notices the mutant. Sets $killer.
fails() {
    local output case
    output=$(ulimit -c 0 -t "${cpu_limits[$2]}" &&
        run_against "$1" "${reference_tests[$2]}" ${3:+--filter "$3"} 2>&1) && return 1
    [[ $output != *'no test ran'* || $output == *'[FAIL]'* ]] || return 1
    [[ ! $output =~ \[FAIL\]\ ([a-z_0-9]+)::([a-z_0-9]+) ]] || case=${BASH_REMATCH[1]}/${BASH_REMATCH[2]}
    killer="${reference_tests[$2]#"$programs/"}${case:+ $case}"
}

# A whole test program costs ten times as much as one case, so the likely cases go first: the one
# that killed this mutant the last time, and those that killed its neighbours.
is_killed() {
    local guess test case
    for guess in "$3" "${recent_killers[@]}"; do
        read -r test case <<<"$guess"
        [[ -z $case || -z ${test_numbers[$test]:-} ]] || ! fails "$1" "${test_numbers[$test]}" "$case" || return 0
    done
    for test in $2; do
        if fails "$1" "$test"; then
            recent_killers=("$killer" "${recent_killers[@]:0:2}")
            return 0
        fi
    done
    return 1
}

# judge DIRECTORY FILE NUMBER TESTS LAST_KILLER: sets $verdict.
judge() {
    local unit objects=("$work"/base/*.o)
    unit=$(unit_of "$2")
    "$mutants" "$work/original/${2#ref/}" "$3" | if [[ $2 == *.h ]]; then as_unit; else cat; fi >"$1/mutant.c"
    verdict=invalid
    "${compiler[@]}" "${reference_flags[@]}" -shared -o "$1/libref.so" \
        "${objects[@]/*\/${unit%.c}.o/$1/mutant.c}" 2>/dev/null || return 0
    verdict=killed
    ! is_killed "$1" "$4" "$5" || return 0
    verdict=survived
    [[ $(optimised "$1/mutant.c") != "$(optimised "$work/source/$unit")" ]] || verdict=identical
}

# Takes every $jobs-th mutant.
work_through() {
    local file number line tests name killer recent_killers=() directory=$work/worker$1
    local -A last_killers
    mkdir "$directory"
    while IFS=$'\t' read -r name killer; do last_killers[$name]=$killer; done <"$killers"
    while IFS=$'\t' read -r -u 3 file number line tests name; do
        killer=${last_killers[$name]:-}
        judge "$directory" "$file" "$number" "$tests" "$killer" 2>/dev/null
        [[ $killer == "${last_killers[$name]:-}" ]] || printf '%s\t%s\n' "$name" "$killer" >>"$killers"
        printf '%s\t%s\t%s\t%s\n' "$verdict" "$file" "$line" "$name"
    done 3< <(sed -n "$1~${jobs}p" "$work/plan")
}

mutate_reference() {
    local file files worker history required_percent=$target_percent
    ! $only_survivors && ((${#chosen[@]} == 0)) || required_percent=0
    build_reference_tests
    measure_coverage
    build_reference "$work/base" "${compiler[@]}"
    map_tests
    killers=$tools/mutant-killers
    touch "$killers"

    # For each file, the verdicts of the last run.
    history=$work/../verdicts
    mkdir -p "$history"
    files=()
    for file in "${reference_files[@]}"; do
        [[ ${#chosen[@]} == 0 || " ${chosen[*]} " == *" $file "* ]] || continue
        files+=("$file")
        if $only_survivors && [[ -e $history/$(unit_of "$file") ]]; then
            plan "$file" | awk -F '\t' 'FILENAME != "-" { dead[$4] = $1 != "survived"; next } !dead[$5]' \
                "$history/$(unit_of "$file")" -
        else
            plan "$file"
        fi
    done >"$work/plan"
    [[ -s $work/plan ]] || die "there is no mutant to try"

    for ((worker = 1; worker <= jobs; worker++)); do
        work_through "$worker" &
    done | show_progress "$(wc -l <"$work/plan")" | sort -t $'\t' -k2,2 -k3,3n -k4 >"$work/verdicts"

    for file in "${files[@]}"; do
        $only_survivors || rm -f "$history/$(unit_of "$file")"
        awk -F '\t' -v file="$file" '$2 == file' "$work/verdicts" >>"$history/$(unit_of "$file")"
    done
    cd "$checkout" || exit
    awk -f scripts/lib/mutation.awk -v explanations=$explanations -v required="$required_percent" \
        "$work/verdicts"
}
