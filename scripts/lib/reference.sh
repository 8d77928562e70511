# shellcheck shell=bash disable=SC2154
# Builds the fast tests of ref/ once, against a libref.so that can be swapped for one with counters,
# or overlaid with a mutant. It rewrites ref/, so it is only for a scratch copy.

# The C tests that reach ref/ and nothing of src/ but the generators of cases.
reference_query='kind(cc_test, rdeps(//props/... + //tests/ref/..., //ref))
    except rdeps(//props/... + //tests/ref/...,
        kind(cc_.*, //src/...) except //src/conform/cases:* except //src/conform/program:* except //src/tool:*)
    except attr(tags, manual, //props/... + //tests/ref/...)'

# Undefined behaviour traps and unset variables have a fixed value, so that runs repeat.
compiler=(gcc -pipe '-fsanitize=undefined,bounds-strict' -fsanitize-undefined-trap-on-error
    -ftrivial-auto-var-init=pattern)

# unit_of FILE: the translation unit in $work/source that holds the code of a file of ref/.
unit_of() {
    local unit=${1#ref/}
    unit=${unit//\//-}
    echo "${unit/%.h/_inline.c}"
}

# Turns a header into a unit that defines its inline functions once, on the same lines.
as_unit() { sed 's/^static inline //'; }

as_declarations() {
    awk '/^static inline / { sub(/^static inline /, ""); inside = 1 }
         inside && /^\{/ { print ";"; body = 1 }
         !body { print }
         body && /^\}/ { inside = body = 0 }'
}

# Moves all code of ref/ to $work/source, and lists the files that had any in $reference_files.
split_reference() {
    local file
    reference_files=()
    reference_flags=(-std=c11 -D_GNU_SOURCE -O0 -fPIC -w -iquote "$PWD" -iquote "$PWD/ref")
    mkdir "$work/source"
    cp -r ref "$work/original"
    for file in ref/*.h ref/*/*.[ch]; do
        if [[ $file == *.c ]]; then
            mv "$file" "$work/source/$(unit_of "$file")"
        elif grep -q '^static inline ' "$file"; then
            as_unit <"$work/original/${file#ref/}" >"$work/source/$(unit_of "$file")"
            as_declarations <"$work/original/${file#ref/}" >"$file"
        else
            continue
        fi
        reference_files+=("$file")
    done
}

# build_reference DIRECTORY COMPILER FLAG...: an object for each unit, and libref.so.
build_reference() {
    mkdir -p "$1"
    (cd "$1" && "${@:2}" "${reference_flags[@]}" -c "$work"/source/*.c &&
        "${@:2}" -shared -o libref.so ./*.o)
}

# Sets $reference_tests to the programs, which are under $programs.
build_reference_tests() {
    local labels label
    mapfile -t labels < <(bazel query "$reference_query" 2>"$work/query.log")
    ((${#labels[@]})) || die "found no test of ref/: $(<"$work/query.log")"
    split_reference
    build_reference "$work/plain" "${compiler[@]}"
    say "building ${#labels[@]} test programs"
    # A sandbox would hide the library if it is under /tmp.
    quiet_bazel build --spawn_strategy=local --define=criterion_runner=fork \
        --linkopt="-L$work/plain" --linkopt=-lref "${labels[@]}"
    programs=$(readlink -f bazel-bin)
    reference_tests=()
    for label in "${labels[@]}"; do
        reference_tests+=("$programs/$(tr : / <<<"${label#//}")")
    done
}

# become_test DIRECTORY TEST [CASE]: ends a subshell as a test with the libref.so in DIRECTORY.
become_test() {
    cd "$2.runfiles/devcheck" || exit
    LD_LIBRARY_PATH=$1 DEVCHECK_SHRINK_BUDGET=0 TESTBRIDGE_TEST_RUNNER_FAIL_FAST=1 \
        TESTBRIDGE_TEST_ONLY=${3:-*} exec "$2"
}

# Runs each test with counters, and leaves $work/coverage/N.profdata for the Nth.
measure_coverage() {
    local i counted=$work/coverage
    # Counters mapped to the file outlive a child that ends by _exit or a signal.
    build_reference "$counted" clang -fprofile-instr-generate -fcoverage-mapping \
        -fprofile-update=atomic -mllvm -runtime-counter-relocation -Qunused-arguments
    for i in "${!reference_tests[@]}"; do
        (LLVM_PROFILE_FILE=$counted/$i/%c%p.profraw become_test "$counted" "${reference_tests[i]}") \
            >"$counted/log" 2>&1 || die "$(<"$counted/log")"$'\n'"${reference_tests[i]} fails"
        mkdir -p "$counted/$i"
        llvm-profdata merge -o "$counted/$i.profdata" /dev/null "$counted/$i"
    done
}

# as_lcov PROFDATA: with the names that the files have in the checkout. Headers that hold only
# macros are left out.
as_lcov() {
    llvm-cov export -format=lcov -instr-profile="$1" "$work/coverage/libref.so" 2>/dev/null |
        sed '/^SF:.*\.h$/,/^end_of_record/d; /^SF:/ { s|:.*/|:ref/|; y|-|/|; s/_inline\.c$/.h/ }'
}

# Adds the files of ref/ that an operand names, by path, folder or name alone, to $chosen.
choose_file() {
    local found
    found=$(find ref -name '*.[ch]' \( -path "$1" -o -path "${1%/}/*" -o -name "$1" \) | sort)
    [[ -n $found ]] || die "'$1' is no file or folder of ref/"
    mapfile -t -O ${#chosen[@]} chosen <<<"$found"
}
