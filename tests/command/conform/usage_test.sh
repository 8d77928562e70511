#!/usr/bin/env bash
source tests/command/conform/conform.sh

fixture=$root/tests/frozen/1.0.0/replay.json

refuses() {
    conform 2 "${@:2}"
    expect_text stderr "$1"
}

library() { cc -shared -fPIC -x c - -o "$1" <<<"$2"; }

test_says_what_a_file_is_instead() {
    refuses 'No such file' missing.so
    refuses 'not a shared library: it is not a plain file' .
    echo text >text.so
    refuses 'not a shared library: it is not an ELF file' text.so
    head -c 2000 "$planted" >short.so
    refuses 'cut short' short.so
    cc -c -x c - -o object.o <<<'int x;'
    refuses 'it is an object file' object.o
    refuses 'is not a shared library' "$devcheck"
    library unresolved.so 'void absent(void); void kokkosp_finalize_library(void) { absent(); }'
    refuses 'has unresolved symbols: undefined symbol: absent' unresolved.so
    library empty.so 'int x;'
    refuses 'exports no Kokkos callback' empty.so
    library mangled.so 'void _Z24kokkosp_finalize_libraryv(void) {}'
    refuses 'only C++ names' mangled.so
}

test_refuses_bad_options() {
    refuses 'needs a tool library'
    refuses 'one too many' a.so b.so
    refuses "--env takes NAME=VALUE, not 'A'" "$planted" --env A
    refuses 'makes the list of tools itself' "$planted" --env KOKKOS_TOOLS_LIBS=x
    refuses '--seconds must be a whole number' "$planted" --seconds 0
    refuses 'do not go with it' "$planted" --replay "$fixture" --kokkos 4.6
    TMPDIR=$PWD/none refuses 'cannot make a scratch directory' "$planted"
}

test_a_tracer_may_do_without_ends() {
    library tracer.so 'void kokkosp_begin_fence(void) {} void kokkosp_push_profile_region(void) {}'
    conform 0 tracer.so --kokkos 4.6 --strict
    library unended.so 'void kokkosp_begin_fence(void) {} void kokkosp_pop_profile_region(void) {}'
    conform 0 unended.so --kokkos 4.6
    expect_text stdout 'warning[tool-exports]: the tool exports begin_fence without end_fence'
}

test_a_tool_that_refuses_to_start_is_unchecked() {
    conform 3 "$planted" --env PLANTED_NEEDS=settings
    expect_rules '[]'
    expect_json report.json '[.unchecked[].rule] | index("tool-crash") != null' true
    expect_text report.json 'planted: cannot read my settings'
    expect_text report.json 'give them with --env'
    replay 0 "$planted" none '"trial_setting": "PLANTED_NEEDS=absent", "calls": []'
    touch settings # a relative path still leads to it from the scratch directory
    replay 0 "$planted" none '"calls": []' --env PLANTED_NEEDS=settings
}

test_a_tool_that_fails_to_start() {
    cp "$planted" "it's mine.so"
    conform 1 "it's mine.so" --env PLANTED=quits --out 'a b/c' --junit report.xml
    expect_text stdout 'its last line of output: planted: goodbye'
    expect_text report.xml 'name="it&#39;s mine.so" tests="10" failures="1" errors="0" skipped="8"'
    expect_text report.xml '<failure message="the tool ends the program with status 0 in init_library"'

    local command
    command=$(sed -n 's/^  replay: //p' stdout)
    PATH=$root/src/cli:$PATH expect_status 1 bash -c "$command"
}

test_format_1_still_replays() {
    conform 1 "$planted" --replay "$fixture"
    expect_rules '["tool-crash"]'
    expect_json report.json '[.kokkos, .findings[0].calls]' '["4.6.01",7]'
    expect_text stdout 'begin_parallel_reduce "a\"b" 0x020a0002 (Cuda, device 5, instance 2)'
    expect_text stdout 'begin_fence "wait" 0x01000000 (OpenMP, global fence)'
    cp stdout plain
    (printf '\xef\xbb\xbf' && sed 's/$/\r/; s/"Cuda"/" CUDA"/' "$fixture") >windows.json
    conform 1 "$planted" --replay windows.json
    cmp stdout plain
    conform 0 "$planted" --replay "$fixture" --env PLANTED=none
}

refuses_edit() {
    jq "$2" "$fixture" >edited.json
    refuses "$1" "$planted" --replay edited.json
}

test_refuses_what_kokkos_cannot_do() {
    refuses_edit 'needs a newer devcheck' '.format = 2'
    refuses_edit '"deph" has no meaning here' '.deph = 3'
    refuses_edit 'call 2: "device" must be a whole number from 0 to 127' '.calls[1].device = 128'
    refuses_edit 'call 1 is not one that Kokkos can make: it is never closed' 'del(.calls[6])'
    refuses_edit 'still open' '.calls[2].thread = 0'
    refuses_edit 'no such memory space' '.calls[0].space = "HIP"'
    refuses_edit 'cannot be on that device' '.kokkos = "4.2"'
    refuses_edit 'never makes that call' '.kokkos = "3.4" | .calls[1].device = 3'
    refuses 'line 1 is not JSON' "$planted" --replay "$planted"
    refuses 'larger than the limit of 16 MiB' "$planted" --replay /dev/zero
}

test_the_cmake_example() {
    cp -L "$root"/examples/tool/{CMakeLists.txt,kernel_counter.c} .
    expect_status 0 cmake -B build "-DDEVCHECK=$devcheck"
    expect_status 0 cmake --build build
    expect_status 0 ctest --test-dir build
    expect_text build/conform.xml 'failures="0"'
}

test_what_a_replay_file_leaves_out_is_the_default_instances() {
    library aborts.so 'void kokkosp_finalize_library(void) { __builtin_abort(); }'
    replay 1 aborts.so none '"backend": "Cuda", "device": 3, "calls": [
        {"call": "begin_parallel_for", "label": "a"}, {"call": "end_parallel_for"},
        {"call": "begin_parallel_for", "label": "b", "type": "Serial"}, {"call": "end_parallel_for"}]'
    expect_text stdout '"a" 0x02060001'
    expect_text stdout '"b" 0x00000001'
}

test_the_seed_chooses_the_drawn_scenarios() {
    library quiet.so 'void kokkosp_begin_parallel_for(void) {}'
    conform 0 quiet.so --kokkos 4.6 --seed 1
    mv report.json first.json
    conform 0 quiet.so --kokkos 4.6 --seed 2
    expect_json report.json "[.scenarios > 100, .events != $(jq .events first.json)]" '[true,true]'
}

run_tests
