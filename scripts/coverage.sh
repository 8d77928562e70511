#!/usr/bin/env bash
# Measure which lines and branches of ref/ the tests take: [FILE...]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=scripts/lib/options.sh
. scripts/lib/options.sh
# shellcheck source=scripts/lib/scratch.sh
. scripts/lib/scratch.sh
# shellcheck source=scripts/lib/reference.sh
. scripts/lib/reference.sh

usage() {
    cat <<END
Usage: ./dev coverage [FILE...]
Runs the C tests that need only ref/, and lists each line not run and each condition that never went
both ways. Exits with 1 if there is one. Fuzzing and the command-line tests do not count.

Example: ./dev coverage ref/devid.h
END
}

chosen=()
for word; do
    if [[ $word == -* ]]; then common_option "$word"; else choose_file "$word"; fi
done

need_packages "${fuzz_packages[@]}"
need_bazel
enter_scratch reference
build_reference_tests
measure_coverage
llvm-profdata merge -o "$work/all.profdata" "$work"/coverage/*.profdata
as_lcov "$work/all.profdata" |
    (cd "$checkout" && awk -v chosen=" ${chosen[*]} " -f scripts/lib/coverage.awk)
