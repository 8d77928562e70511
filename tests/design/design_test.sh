#!/usr/bin/env bash
# Each rule of design that `./dev lint` holds the checkout to trips on a planted fault.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
# shellcheck source=scripts/lib/design.sh
. scripts/lib/design.sh

# expect_trip TEXT FILE CODE: a sound tree passes, and fails once CODE is added to FILE.
expect_trip() {
    rm -rf ref src
    mkdir -p ref/id src
    printf '#ifndef DC_A_H\n#define DC_A_H\nint dc_a(const char *);\n#endif\n' >ref/a.h
    printf '#include <string.h>\nint dc_a(const char *s) { return (int)strlen(s); }\n' >ref/id/a.c
    expect_status 0 design_holds
    printf '%b\n' "$3" >>"$2"
    expect_status 1 design_holds
    expect_text stderr "$1"
}

test_one_name_for_two_things() {
    expect_trip dc_a src/b.h 'void dc_a(void);'
    expect_trip DC_A_H src/b.h '#ifndef DC_A_H\n#endif'
}

test_impurity_in_the_reference() {
    expect_trip getenv ref/id/a.c '#include <stdlib.h>\nchar *dc_b(void) { return getenv("B"); }'
    expect_trip calls_made ref/id/a.c 'int dc_b(void) { static int calls_made; return calls_made++; }'
}

test_a_private_header_used_outside() {
    expect_trip src/b.c src/b.c '#include "ref/check/judge.h"'
}

run_tests
