#!/usr/bin/env bash
# devcheck_check_tests, and the names of tests that look alike.
. tests/harness/harness.sh
. tests/command/ci/project.sh

results() { sed -En 's/.*Test +#[0-9]+: ([^ ]+) \.*[ *]*([A-Za-z]+).*/\1=\2/p' stdout | sort | xargs; }

test_tests_behave_as_before_and_one_more_gives_the_verdict() {
    configure <<'END'
if(CHECK)
  find_package(devcheck REQUIRED)
  devcheck_check_tests(FORBID_REGIONS "*ary" "lib*" OPTIONS --json "${CMAKE_BINARY_DIR}/a report.json" ${MORE})
endif()
add_test(NAME x.skips COMMAND solver_test 1 77)
add_test(NAME x.fails COMMAND solver_test 7 1)
add_test(NAME x.should_fail COMMAND solver_test 1)
add_test(NAME x.prints COMMAND solver_test 50 1)
add_test(NAME x.no_kokkos COMMAND true)
set_tests_properties(x.skips PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT A=1)
set_tests_properties(x.fails x.should_fail PROPERTIES WILL_FAIL ON)
set_tests_properties(x.prints PROPERTIES PASS_REGULAR_EXPRESSION "^size 50\n$"
                                         FAIL_REGULAR_EXPRESSION "error|warning|devcheck")
END
    local before='x.fails=Passed x.no_kokkos=Passed x.prints=Passed x.should_fail=Failed x.skips=Skipped'
    expect_status 8 ctest --test-dir build -j4 -R '^x'
    expect_equal "$(results)" "$before"

    expect_status 0 cmake -DCHECK=ON build
    expect_status 8 ctest --test-dir build -j4 -R '^x'
    expect_equal "$(results)" "devcheck.start=Passed devcheck=Failed $before"
    expect_json 'build/a report.json' '[.findings[] | {(.site.function): (.tests | sort)}] | add | to_entries | sort | map(.value)' \
        '[["x.prints"],["x.fails","x.prints","x.should_fail","x.skips"],["x.fails"]]'

    expect_status 0 "$devcheck" run --error-exitcode 9 -- ctest --test-dir build -R no_kokkos
    expect_equal "$(results)" 'devcheck.start=Passed devcheck=Skipped x.no_kokkos=Passed'

    echo '[default-instance]' >known.supp
    expect_status 0 cmake "-DMORE=--suppressions;$PWD/known.supp;--require;default-instance" build
    expect_status 0 ctest --test-dir build -R x.prints
    expect_equal "$(results)" 'devcheck.start=Passed devcheck=Passed x.prints=Passed'
    expect_status 8 ctest --test-dir build -R no_kokkos
    expect_equal "$(results)" 'devcheck.start=Passed devcheck=Failed x.no_kokkos=Passed'
}

test_run_tells_apart_tests_with_one_command() {
    configure <<'END'
foreach(name a b here)
  add_test(NAME x.${name} COMMAND solver_test 1 0)
endforeach()
set_tests_properties(x.a PROPERTIES ENVIRONMENT "MODE=a")
set_tests_properties(x.b PROPERTIES ENVIRONMENT "MODE=b")
set_tests_properties(x.here PROPERTIES WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}")
add_test(NAME x.env COMMAND env MODE=c $<TARGET_FILE:solver_test> 1 0)
add_test(NAME "x.in a [shell]" COMMAND sh -c "cd / && $<TARGET_FILE:solver_test> 1; true")
add_test(NAME x.twin1 COMMAND solver_test 2 0)
add_test(NAME x.twin2 COMMAND solver_test 2 0)
add_test(NAME x.exec COMMAND sh -c "exec ./solver_test 3 0")
add_test(NAME x.not_built COMMAND absent)
set_tests_properties(x.not_built PROPERTIES DISABLED ON)
END
    expect_status 1 outside_bazel "$devcheck" run --forbid-default-instance --json report.json \
        -- ctest --test-dir build -j4 -R '^x'
    expect_json report.json '[.findings[].tests[]] | sort' \
        '["./solver_test 3 0","x.a","x.b","x.env","x.here","x.in a [shell]","x.twin1 or x.twin2"]'
}

run_tests
