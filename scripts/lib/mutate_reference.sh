# shellcheck shell=bash disable=SC2154
# Tries every mutant of ref/. Only its own unit is compiled, and preloaded into tests built once.

explanations=tools/mutate/survivors
cpu_limits=()
declare -A test_numbers

passes_unmutated() { (become_test "$work/plain" "$1") >"$work/log" 2>&1; }

# Writes $work/covering: FILE, LINE and a test that runs it, quickest test first.
map_tests() {
    local i cpu TIMEFORMAT='%3U %3S'
    for i in "${!reference_tests[@]}"; do
        cpu=$({ time passes_unmutated "${reference_tests[i]}"; } 2>&1) ||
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
# run, such as a table's, gets all tests, and first those that enter the file.
plan() {
    "$mutants" "$work/original/${1#ref/}" | awk -F '\t' -v OFS='\t' -v file="$1" '
        FILENAME != "-" {
            split($0, word, " ")
            if (!(word[3] in entered)) { entered[word[3]] = 0; quickest[++tests] = word[3] }
            if (word[1] != file) next
            of_line[word[2]] = of_line[word[2]] word[3] " "
            if (!entered[word[3]]++) of_file = of_file word[3] " "
            next
        }
        FNR == 1 { for (i = 1; i <= tests; i++) if (!entered[quickest[i]]) others = others quickest[i] " " }
        { name = $3 (seen[$3]++ ? " #" seen[$3] : "")
          print file, $1, $2, ($2 in of_line ? of_line[$2] : of_file others), name }
    ' "$work/covering" -
}

# fails DIRECTORY TEST [CASE]: whether a test, or one case of it, notices the mutant. Sets $killer.
fails() {
    local output
    output=$(ulimit -c 0 -t "${cpu_limits[$2]}" &&
        LD_PRELOAD=$1/mutant.so become_test "$work/plain" "${reference_tests[$2]}" "${3:-}" 2>&1) &&
        return 1
    [[ $output =~ not\ ok\ +([A-Za-z_0-9/]+) ]] || return 1
    killer="${reference_tests[$2]#"$programs/"} ${BASH_REMATCH[1]}"
}

# One case costs far less than its program, so the likely ones go first: the one that killed this
# mutant the last time, and those that killed its neighbours.
is_killed() {
    local guess test case
    for guess in "$3" "${recent_killers[@]}"; do
        test=${guess% *} case=${guess#* }
        [[ -n $test && -n ${test_numbers[$test]:-} ]] || continue
        ! fails "$1" "${test_numbers[$test]}" "$case" || return 0
    done
    for test in $2; do
        if fails "$1" "$test"; then
            [[ $killer == props/* ]] || recent_killers=("$killer" "${recent_killers[@]:0:2}")
            return 0
        fi
    done
    return 1
}

optimised() { gcc "${reference_flags[@]}" -O2 -S -o - -x c - <"$1"; }

# is_identical DIRECTORY FILE: whether the mutant optimises to the code of the original.
is_identical() {
    local unit
    unit=$(unit_of "$2")
    [[ -e $1/$unit.s ]] || optimised "$work/source/$unit" >"$1/$unit.s"
    optimised "$1/mutant.c" | cmp -s - "$1/$unit.s"
}

# judge DIRECTORY FILE NUMBER TESTS LAST_KILLER: sets $verdict.
judge() {
    if [[ $2 == *.h ]]; then
        "$mutants" "$work/original/${2#ref/}" "$3" | as_unit
    else
        "$mutants" "$work/original/${2#ref/}" "$3"
    fi >"$1/mutant.c"
    if ! "${compiler[@]}" "${reference_flags[@]}" -shared -nostdlib -o "$1/mutant.so" "$1/mutant.c" -lgcc; then
        verdict=invalid
    elif is_killed "$1" "$4" "$5"; then
        verdict=killed
    elif is_identical "$1" "$2"; then
        verdict=identical
    else
        verdict=survived
    fi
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

# forget_verdicts FILE: all of them, or under --survivors only those of survivors, unless the file
# has changed since.
forget_verdicts() {
    local judged all=1
    judged=$history/$(unit_of "$1")
    ! $only_survivors || ! cmp -s "$work/original/${1#ref/}" "$judged" || all=0
    awk -F '\t' -v file="$1" -v all=$all '$2 != file || !all && $1 != "survived"' "$verdicts" >"$work/kept"
    mv "$work/kept" "$verdicts"
    cp "$work/original/${1#ref/}" "$judged"
}

mutate_reference() {
    local file files=() worker history verdicts required_percent=$target_percent
    ((${#chosen[@]} == 0)) || required_percent=0
    build_reference_tests
    measure_coverage
    map_tests

    # The verdicts so far, a copy of each file that they are about, and what killed each mutant.
    history=${work%/*}/history
    verdicts=$history/verdicts killers=$tools/mutant-killers
    mkdir -p "$history"
    touch "$verdicts" "$killers"
    for file in "${reference_files[@]}"; do
        [[ ${#chosen[@]} == 0 || " ${chosen[*]} " == *" $file "* ]] || continue
        files+=("$file")
        forget_verdicts "$file"
        plan "$file"
    done >"$work/all"
    [[ -s $work/all ]] || die "there is no mutant to try"
    awk -F '\t' 'FILENAME != "-" { judged[$2, $4] = 1; next } !(($1, $5) in judged)' "$verdicts" - \
        <"$work/all" >"$work/plan"

    say "verdicts go to $verdicts as they come"
    for ((worker = 1; worker <= jobs; worker++)); do
        work_through "$worker" &
    done | show_progress "$(wc -l <"$work/plan")" >>"$verdicts"

    cd "$checkout" || exit
    awk -F '\t' -v files=" ${files[*]} " 'index(files, " " $2 " ")' "$verdicts" |
        sort -t $'\t' -k2,2 -k3,3n -k4 |
        awk -f scripts/lib/mutation.awk -v explanations=$explanations -v required="$required_percent"
}
