#!/usr/bin/env bash
# `devcheck run` on the installed Kokkos.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
devcheck=$root/src/cli/devcheck heat=$root/examples/heat/heat
tool=$root/tests/command/run/libprinting_tool.so

test_the_program_is_unchanged_and_report_agrees() {
    "$heat" >alone
    expect_status 0 "$devcheck" run --out job --json run.json -- "$heat"
    cmp alone stdout
    expect_json run.json '[.verdict, .kernels >= 103, .incomplete, .status]' '["clean",true,false,0]'
    mv job moved
    sed -n '/^devcheck: /,$p' stderr >said
    expect_status 0 "$devcheck" report moved --json report.json
    cmp said stdout
    cmp run.json report.json
}

test_a_clean_run_leaves_nothing_behind() {
    expect_status 0 "$devcheck" run -- "$heat" 1
    expect_equal "$(ls -A)" $'stderr\nstdout'
}

test_the_users_tool_still_runs() {
    KOKKOS_TOOLS_LIBS=$tool expect_status 0 "$devcheck" run -- "$heat" 3
    expect_equal "$(grep -c 'tool: for diffuse' stdout)" 3
    KOKKOS_PROFILE_LIBRARY=$tool expect_status 0 "$devcheck" run -- "$heat" 3
    expect_equal "$(grep -c 'tool: for diffuse' stdout)" 3
    expect_status 0 "$devcheck" run -- "$heat" 3 "--kokkos-tools-library=$tool"
    expect_equal "$(grep -c 'tool: for diffuse' stdout)" 3
}

test_a_checker_among_the_users_tools_does_not_run_as_well() {
    cp -L "$root/packaging/prefix/lib/libdevcheck.so" .
    KOKKOS_TOOLS_LIBS="$PWD/libdevcheck.so;$tool" expect_status 0 "$devcheck" run --json run.json -- "$heat" 3
    expect_json run.json .processes 1
    expect_equal "$(grep -c 'tool: for diffuse' stdout)" 3
}

test_an_installation_works_after_a_move_and_through_a_link() {
    cp -rL "$root/packaging/prefix" 'my prefix'
    ln -s 'my prefix/bin/devcheck' link
    expect_status 0 ./link run -- sh -c "printenv KOKKOS_TOOLS_LIBS; '$heat' 1"
    expect_text stdout '/my prefix/lib/libdevcheck.so'
}

run_tests
