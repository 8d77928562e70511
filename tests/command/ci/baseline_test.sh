#!/usr/bin/env bash
# A library's developer keeps its 200 tests off the default stream.
. tests/harness/harness.sh
. tests/command/ci/project.sh

# check STATUS OPTION...
check() {
    expect_status "$1" outside_bazel "$devcheck" run --forbid-default-instance=library \
        ${KOKKOS_ROOT:+--simulate cuda:4 --require witness} --json report.json "${@:2}" \
        -- ctest --test-dir build -j8
    expect_text stdout '100% tests passed, 0 tests failed out of 200'
}

test_a_baseline_passes_known_fences_and_fails_a_new_one() {
    configure </dev/null
    check 1 --write-suppressions known.supp --out first
    expect_text stderr 'verdict: findings (3 errors, 0 warnings'
    expect_text stderr 'tests: solve.50, solve.100, solve.150, solve.200'
    expect_no_text stderr ' ranks'
    expect_json report.json '[.findings[].ranks[]]' '[]'
    expect_equal "$(sed -n 's/^function = //p' known.supp | xargs)" \
        'solver::Smoother::apply solver::assemble solver::refine'
    expect_text build/Testing/Temporary/LastTest.log 'size 142'
    expect_status 0 "$devcheck" report first --suppressions known.supp

    edit 's|// EDIT: above all|int unrelated(int n)\n{\n    return n * n;\n}|
          s|// EDIT: within|std::printf("smoothing\\n");\n|'
    check 0 --suppressions known.supp
    expect_text stderr '3 suppressed'
    expect_json report.json '[.verdict, .findings, .unused_suppressions]' '["clean",[],[]]'

    # The stored run keeps its tests' names, and will not take lines from the new binary.
    expect_status 1 "$devcheck" report first
    expect_text stdout '(the file was rebuilt after the run)'
    expect_text stdout 'test: solve.7'
    expect_no_text stdout solver.cpp

    edit 's|// EDIT: a new call|if (size == 142)\n        Kokkos::DefaultExecutionSpace().fence(); // fourth|'
    check 1 --suppressions known.supp --junit report.xml --sarif report.sarif
    local line place
    line=$(line_of '// fourth')
    place="in solver::coarsen at $(pwd -P)/source/solver.cpp:$line"
    expect_text stderr "  $place"
    expect_text stderr '  test: solve.142'
    expect_text stderr 'verdict: findings (1 error, 0 warnings'
    expect_json report.json '[.findings[].label] - [.suppressed[].label]' '[]'
    expect_equal "$(xpath report.xml 'count(//failure)')" 1
    xpath report.xml 'string(//failure/@message)' >message
    expect_text message "$place; test: solve.142"
    expect_json report.sarif '[.runs[].results[] | (.locations[].physicalLocation |
        (.artifactLocation.uri | test("^file:///.*/source/solver.cpp$")), .region.startLine),
        (.message.text | contains("test: solve.142"))]' "[true,$line,true]"
}

run_tests
