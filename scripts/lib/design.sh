# shellcheck shell=bash
# The rules of docs/architecture.md that Bazel's visibility cannot hold. Each function looks at the
# tree in the working directory, and names what breaks its rule.

sources_ending() { find ref src -name "*.$1" | sort; }

# offenders WHAT: passes if standard input is empty.
offenders() {
    local found
    found=$(cat)
    [[ -z $found ]] || printf '%s:\n%s\n' "$1" "$found" >&2
    [[ -z $found ]]
}

# A symbol that is defined twice hides in an archive, where the linker takes whichever comes first.
# If all headers compile together, no two modules have one name for two things.
names_are_unique() {
    sources_ending h | xargs grep -h '^#ifndef DC_.*_H$' | sort | uniq -d |
        offenders 'these guard more than one header' || return
    # Left out: those that need a vendor's headers.
    sources_ending h | { xargs grep -LE '#include (<cu|<hip|<nvml|.*cuda_driver)' || true; } |
        sed 's/.*/#include "&"/' |
        cc -std=c11 -D_GNU_SOURCE -DDC_GUARD_NO_MPI -Werror -fsyntax-only -I. -x c -
}

# It may call only what works on the strings and arrays that it is given, and may keep no state.
reference_is_pure() {
    local object status=0
    object=$(mktemp)
    cc -std=c11 -D_GNU_SOURCE -fno-pic -fno-stack-protector -r -nostdlib -o "$object" -I. ref/*/*.c &&
        nm "$object" | awk '$(NF - 1) ~ /^[BbCDd]$/ || ($1 == "U" &&
            $2 !~ /^(mem(chr|cmp|cpy|move|set)|str(r?chr|n?cmp|c?spn|n?len|pbrk|str)|snprintf|qsort|bsearch)$/)' |
        offenders 'ref/ keeps this state, or makes these calls' || status=1
    rm -f "$object"
    return $status
}

reference_keeps_its_internals() {
    { grep -rF '#include "ref/check/judge.h"' --include='*.[ch]' --include='*.cpp' . | grep -v '^./ref/check/' || true; } |
        offenders 'these include the private header of ref/check'
}

# The sums catch a change to a frozen file, and the history catches a change to the sums.
releases_stay_frozen() {
    local sums
    for sums in tests/frozen/*.sha256; do
        (cd "${sums%.sha256}" && sha256sum --check --quiet "../${sums##*/}") || return
    done
    { git log --format= --name-only --diff-filter=MD -- 'tests/frozen/*.sha256' &&
        git diff --name-only --diff-filter=MD HEAD -- 'tests/frozen/*.sha256'; } |
        offenders 'these were changed after they were frozen'
}

design_holds() { names_are_unique && reference_is_pure && reference_keeps_its_internals; }
