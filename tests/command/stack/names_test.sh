#!/usr/bin/env bash
# From a call in a program to its function, file and line in the report.
. tests/harness/harness.sh
. tests/command/stack/fences.sh

expect_lines() {
    expect_json report.json '[.findings[0].stack[] | select(.function | test("^(app|main)")) |
        [.function, (.file | sub(".*/"; "")), .line]]' \
        "$(printf '[["app::Solver::step","fences.cpp",%d],["main::{lambda}","fences.cpp",%d],["main","fences.cpp",%d]]' \
            "$(line_of 'the site')" "$(line_of 'the lambda')" "$(line_of 'the loop')")"
    expect_json report.json '.findings[0].site.function' '"app::Solver::step"'
}

test_every_kind_of_build_gives_the_same_frames() {
    local flags
    for flags in '-O0 -g' '-O2 -g -gdwarf-4 -gz -no-pie' '-O2 -g -gsplit-dwarf' '-O2 -g -Wl,--build-id=none'; do
        # shellcheck disable=SC2086
        build $flags
        check 1 -- ./app halo
        expect_lines
    done
    expect_equal "$(grep -A1 '^error' stderr | tail -1)" \
        "  in app::Solver::step at $(pwd -P)/fences.cpp:$(line_of 'the site')"
    expect_json report.json '.findings[0].program' "\"$(pwd -P)/app\""
}

test_two_call_sites_are_two_findings() {
    build -O2 -g
    check 1 -- ./app again again
    expect_json report.json '[.findings[] | [.site.line, .count]] | sort' \
        "[[$(line_of 'the site'),2],[$(line_of 'the second site'),2]]"
}

test_a_frame_without_a_name_says_why() {
    build -O0 -g
    objcopy --only-keep-debug app app.debug
    check 1 --out run -- ./app halo

    strip --strip-debug app
    expect_status 1 "$devcheck" report run
    expect_text stdout "in app::Solver::step at $(pwd -P)/app+0x"
    expect_text stdout '(built without -g)'
    strip app
    expect_status 1 "$devcheck" report run
    expect_text stdout '(the file is stripped)'
    objcopy --add-gnu-debuglink=app.debug app
    expect_status 1 "$devcheck" report run --json report.json
    expect_lines

    build -O1 -g
    expect_status 1 "$devcheck" report run --json report.json
    expect_text stdout '(the file was rebuilt after the run)'
    expect_json report.json '[.findings[0].stack[] | select(.module | endswith("/app")) | .function, .line] | unique' '[null]'
    echo text >app
    expect_status 1 "$devcheck" report run
    expect_text stdout '(the file cannot be read)'
    rm app
    expect_status 1 "$devcheck" report run
    expect_text stdout '(the file is no longer there)'
}

test_a_rebuild_shows_without_a_build_id_too() {
    build -g -Wl,--build-id=none
    check 1 --out run -- ./app halo
    touch -d '1 hour ago' app
    expect_status 1 "$devcheck" report run
    expect_text stdout '(the file was rebuilt after the run)'
}

run_tests
