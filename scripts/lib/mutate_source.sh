# shellcheck shell=bash disable=SC2154
# Tries a seeded sample of the mutants of src/, each through Bazel, whose sandbox contains them.
# One run of the suite, with probes on the sample's lines, shows which tests reach each, and their cost.

# Milliseconds of tests that a mutant meets, unless it has survived before. The likeliest always runs.
allowance=6000

# The options are the same for every command, since a change would make Bazel analyse all again.
# A failure must repeat to count, and a mutant gets no network and no process but the test's own.
configure_bazel() {
    : >"$work/limits"
    cat >>user.bazelrc <<END

build --spawn_strategy=linux-sandbox --sandbox_default_allow_network=false --jobs=$jobs
build --sandbox_add_mount_pair='$work' --sandbox_add_mount_pair='$PWD/scripts'
build --run_under="'$PWD/scripts/lib/under_mutant.sh' '$work/limits'"
build --skip_incompatible_explicit_targets --noshow_progress
build --noexperimental_check_external_repository_files
build --test_runner_fail_fast --flaky_test_attempts=2 --test_output=summary
END
}

# Prints FILE, NAME, NUMBER and LINE for every mutant. The order is that of a hash of the seed, the
# file and the name, so a sample outlives edits to other lines.
shuffled_mutants() {
    local file
    while read -r file; do
        "$mutants" "$file" | awk -F '\t' -v OFS='\t' -v file="$file" \
            '{ print file, $3 (seen[$3]++ ? " #" seen[$3] : ""), $1, $2 }'
    done < <(find "${chosen[@]}" -name '*.c' | sort -u) |
        LC_ALL=C sort -t $'\t' -k1,2R --random-source=<(md5sum <<<"$seed")
}

# tests_among QUERY: those that run in the sandbox.
tests_among() {
    bazel query "kind(test, $1) except attr(tags, 'manual|local', //...)" 2>"$work/log" || die "$(<"$work/log")"
}

package_of() {
    local folder=${1%/*}
    until [[ -e $folder/BUILD ]]; do folder=${folder%/*}; done
    echo "$folder"
}

label_of() { echo "//$(package_of "$1"):${1#"$(package_of "$1")"/}"; }
log_of() { echo "bazel-testlogs/$(tr : / <<<"${1#//}")/test.log"; }

compile() { bazel build --output_groups=compilation_outputs "$@" >"$work/log" 2>&1; }

object_sums() {
    find bazel-bin/src/ -path "*/$(package_of "$1")/_objs/*/$(basename "$1" .c).pic.o" -exec cksum {} + | sort
}

# Writes $work/reached: TEST, its milliseconds, and a FILE:LINE that it runs, where line 0 is any.
# Writes $work/limits too. They are wide, as they only have to end a mutant that never would.
map_source_tests() {
    local file lines test tests labels=()
    for file in "${files[@]}"; do
        mapfile -t lines < <(awk -F '\t' -v file="$file" '$1 == file && !seen[$4]++ { print $4 }' "$work/plan")
        "$work/probes" "$work/$file" "/dev/shm/reached/${file//\//+}:" "${lines[@]}" >"$file"
        labels+=("$(label_of "$file")")
    done
    grep -oH 'DC_PROBE([0-9]*)' "${files[@]}" | sed 's/DC_PROBE(//; s/)$//' >"$work/probed"
    tests_among "rdeps(//..., set(${labels[*]}))" >"$work/tests"
    mapfile -t tests <"$work/tests"
    say "running ${#tests[@]} tests with no mutant"
    bazel test --per_file_copt='^src/@-w' "${tests[@]}" >"$work/log" 2>&1 ||
        die "$(<"$work/log")"$'\n'"the tests fail with no mutant"
    for test in "${tests[@]}"; do
        grep -q "^$test .*\(PASSED\|FLAKY\)" "$work/log" || continue
        # Starting a test, and linking it, costs about as much as 300 ms of running it.
        awk -v test="$test" -v limits="$work/limits" '
            /^mutate: took/ { gsub(/[.,]/, ""); cpu = $3 + $4; print test, 5 + int(cpu * 3 / 1000), 20 + 5 * $5 >>limits }
            /^mutate: reached/ { gsub(/\+/, "/"); print test, 300 + cpu, $3 }' "$(log_of "$test")"
    done >"$work/reached"
    cp -r "$work/src" .
}

# tests_reaching FILE LINE: prints each test and its milliseconds. A line of a table or a macro gets
# the tests that enter the file, and a file with no function gets all that depend on it.
tests_reaching() {
    local place=$1:$2
    grep -qxF "$place" "$work/probed" || place=$1:0
    if grep -qxF "$place" "$work/probed"; then
        awk -v place="$place" '$3 == place { print $1, $2 }' "$work/reached"
    else
        tests_among "rdeps(//..., $(label_of "$1"))" |
            awk 'FILENAME != "-" { cost[$1] = $2; next } $1 in cost { print $1, cost[$1] }' "$work/reached" -
    fi
}

# likeliest_first FILE: sorts tests by cost, which each word shared with the file's path divides by 4.
likeliest_first() {
    awk -v path="${1%.c}" '
        BEGIN { split(path, words, /[\/_]/) }
        { rank = $2; for (i in words) if ($1 ~ "[/:_]" words[i] "([/:_]|$)") rank /= 4; print int(rank * 100), $0 }' |
        sort -n | cut -d' ' -f2-
}

# Prints the tests that fit the allowance, a batch to a line. Bazel keeps no order within a batch,
# and each call of it costs a second, so the batches double.
in_batches() {
    awk -v allowance="$allowance" '
        NR > 1 && allowance && spent + $2 > allowance { next }
        NR > 1 && spent + $2 > due { print ""; due = 0 }
        { spent += $2; if (!due) due = 1000 + 2 * spent; printf "%s ", $1 }
        END { if (NR) print "" }'
}

# kills FILE TEST...: whether one of the tests notices the mutant that FILE holds. Sets $detail.
kills() {
    local status=0
    bazel test --notest_keep_going --disk_cache= "${@:2}" >"$work/log" 2>&1 || status=$?
    ((status != 0)) || return 1
    detail=$(awk '/^\/\/.* (FAILED|TIMEOUT) in/ { print $1; exit }' "$work/log")
    # The build runs the command, for its manual page.
    [[ -n $detail ]] || ! grep -q 'Executing genrule.* failed' "$work/log" || detail='the build'
    [[ -n $detail ]] || die "$(<"$work/log")"$'\n'"Bazel gave no verdict on a mutant of $1"
    [[ $detail == //* ]] && grep -q '^mutate: overran' "$(log_of "$detail")" || return 0
    cp "$work/$1" "$1"
    bazel test --nocache_test_results "$detail" >"$work/log" 2>&1 ||
        die "$detail overruns with no mutant too; the machine is too busy"
    detail+=', which hangs'
}

# try_mutant FILE NUMBER LINE: sets $verdict, and $detail to the killer or to how many tests were passed.
try_mutant() {
    local batch met=0
    "$mutants" "$work/$1" "$2" >"$1"
    verdict=invalid
    compile "//$(package_of "$1"):all" || return 0
    verdict=identical
    [[ ! -s $work/$1.sums || $(object_sums "$1") != "$(<"$work/$1.sums")" ]] || return 0
    verdict=killed
    tests_reaching "$1" "$3" | likeliest_first "$1" >"$work/tests"
    while read -r -u 4 -a batch; do
        ! kills "$1" "${batch[@]}" || return 0
        met=$((met + ${#batch[@]}))
    done 4< <(in_batches <"$work/tests")
    verdict=survived detail="met $met of the $(wc -l <"$work/tests") tests that run it"
}

# Goes on until $sample of them have built, and to other code than the original.
try_mutants() {
    local file name number line verdict detail counted=0
    while ((counted < sample)) && IFS=$'\t' read -r -u 3 file name number line; do
        try_mutant "$file" "$number" "$line"
        cp "$work/$file" "$file"
        [[ $verdict == killed || $verdict == survived ]] || continue
        counted=$((counted + 1))
        printf '%s\t%s\t%s\t%s\t%s\n' "$verdict" "$file" "$line" "$name" "$detail"
    done 3<"$work/plan"
}

mutate_source() {
    local file files history=$work/../survivors
    configure_bazel
    quiet_bazel build //tools/mutate:probes
    cp -r bazel-bin/tools/mutate/probes src "$work"
    if $only_survivors; then
        [[ -s $history ]] || die "the last run left no survivor"
        allowance=0
        shuffled_mutants | awk -F '\t' 'FILENAME != "-" { left[$2, $4]; next } ($1, $2) in left' "$history" -
    else
        # Some will not compile, or will change nothing.
        shuffled_mutants | sed -n "1,$((sample * 3 / 2 + 20))p"
    fi >"$work/plan"
    mapfile -t files < <(cut -f1 "$work/plan" | sort -u)
    ((${#files[@]})) || die "there is no mutant to try"
    map_source_tests
    compile //src/... || die "$(<"$work/log")"
    for file in "${files[@]}"; do object_sums "$file" >"$work/$file.sums"; done

    say "verdicts go to $work/verdicts as they come"
    try_mutants | show_progress "$sample" >"$work/verdicts"
    awk -F '\t' '$1 == "survived"' "$work/verdicts" | sort -t $'\t' -k2,2 -k3,3n >"$history"
    awk -F '\t' '{ printf "%s:%d: survived: %s (%s)\n", $2, $3, $4, $5 }' "$history"
    echo "$(grep -c ^killed "$work/verdicts") of $(wc -l <"$work/verdicts") mutants killed"
}
