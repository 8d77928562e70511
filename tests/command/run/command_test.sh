#!/usr/bin/env bash
# shellcheck disable=SC2016 # the commands under test expand their own variables
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
devcheck=$root/src/cli/devcheck
checker=$(realpath "$root/src/checker/libdevcheck.so")

test_a_program_that_never_loads_the_checker_is_not_clean() {
    expect_status 3 "$devcheck" run --json report.json -- true
    expect_text stderr 'No process loaded the checker'
    expect_text stderr Kokkos_ENABLE_LIBDL
    expect_json report.json '[.verdict, .events, (.unchecked | length)]' '["unchecked",0,17]'
    expect_equal "$(ls -A)" $'report.json\nstderr\nstdout'
}

test_streams_and_words_are_the_programs() {
    expect_status 3 "$devcheck" run sh -c 'cat; printf "<%s>" "$@"' sh --strict '' 'a b' '$(x);' <<<in
    expect_equal "$(cat stdout)" $'in\n<--strict><><a b><$(x);>'
}

test_a_failure_is_stored() {
    expect_status 4 "$devcheck" run --out a -- sh -c 'exit 7'
    expect_text stderr 'status 7'
    expect_status 4 "$devcheck" report a --json -
    expect_json stdout '[.status, .signal]' '[7,null]'
    expect_status 4 "$devcheck" run --out b --json - -- sh -c 'kill -KILL $$'
    expect_json stdout '[.status, .signal, .incomplete]' '[137,9,true]'
    (trap '' CHLD && expect_status 4 "$devcheck" run -- sh -c 'exit 5')
}

test_the_program_inherits_signal_settings_and_no_descriptor_of_ours() {
    local show
    trap '' HUP
    for show in 'grep -E ^Sig(Blk|Ign) /proc/self/status' 'ls /proc/self/fd'; do
        # shellcheck disable=SC2086 # split on purpose
        expect_status 3 env --block-signal=USR1 "$devcheck" run -- $show
        mv stdout checked
        # shellcheck disable=SC2086
        expect_status 0 env --block-signal=USR1 $show
        expect_equal "$(<checked)" "$(<stdout)"
    done
}

test_with_an_error_exitcode_the_status_is_the_programs() {
    expect_status 0 "$devcheck" run --error-exitcode 9 -- true
    expect_status 77 "$devcheck" run --error-exitcode 9 -- sh -c 'exit 77'
    expect_status 3 "$devcheck" run --error-exitcode 9 --require gpu-shared -- true
    expect_status 77 "$devcheck" run --error-exitcode 9 --require gpu-shared -- sh -c 'exit 77'
}

test_bad_usage_is_refused_before_the_program_runs() {
    local options
    touch file
    for options in '--out file' '--out file/x' '--json none/x' '--html .' '--json x --html x' \
        '--virtual-gpus 0' '--virtual-gpus 129' '--allow nothing' '--forbid-default-instance=' \
        '--error-exitcode 0' '--error-exitcode 256'; do
        # shellcheck disable=SC2086 # split on purpose
        expect_status 2 "$devcheck" run $options -- touch ran
    done
    expect_status 2 "$devcheck" run
    expect_status 2 "$devcheck" run -- ./absent
    expect_text stderr "'./absent': No such file"
    expect_equal "$(ls -A)" $'file\nstderr\nstdout'
}

test_two_jobs_never_mix_and_nothing_is_deleted() {
    mkdir -p 'my dir' by-hand
    echo mine | tee 'my dir/notes' >by-hand/node.1.0.jsonl
    expect_status 3 "$devcheck" run --out 'my dir' --json 'my dir/report.json' -- true
    expect_status 2 "$devcheck" run --out 'my dir' -- touch ran
    expect_text stderr "'my dir' already holds a run"
    expect_status 2 "$devcheck" run --out by-hand -- touch ran
    expect_status 3 "$devcheck" run -- sh -c 'echo mine >"$DEVCHECK_OUT/notes"'
    expect_equal "$(cat 'my dir/notes' by-hand/* devcheck-*/notes)" $'mine\nmine\nmine'
    [[ ! -e ran ]]
}

test_the_default_directory_is_in_the_working_one() {
    expect_status 3 "$devcheck" run -- sh -c 'dirname "$DEVCHECK_OUT"'
    expect_equal "$(cat stdout)" "$(pwd -P)"
}

lists='echo "$KOKKOS_TOOLS_LIBS|${KOKKOS_PROFILE_LIBRARY-unset}|$*"'

test_the_checker_goes_in_front_of_the_users_tools() {
    local variable both="$checker;a.so;b.so"
    for variable in KOKKOS_TOOLS_LIBS KOKKOS_PROFILE_LIBRARY; do
        expect_status 3 env "$variable=a.so;b.so" "$devcheck" run -- sh -c "$lists"
        expect_equal "$(cat stdout)" "$both|$both|"
        expect_status 3 "$devcheck" run -- env "$variable=a.so;b.so" sh -c "$lists"
        expect_equal "$(cat stdout)" "$both|$both|"
    done
    KOKKOS_TOOLS_LIBS=$both expect_status 3 "$devcheck" run -- sh -c "$lists"
    expect_equal "$(cat stdout)" "$both|$both|"
    KOKKOS_TOOLS_LIBS=c.so expect_status 3 "$devcheck" run -- \
        sh -c "$lists" sh '--kokkos-tools-libs=a.so;b.so'
    expect_equal "$(cat stdout)" "$both|$both|--kokkos-tools-libs=$both"
}

test_new_kokkos_is_spared_the_deprecated_variable() {
    { cat "$(type -P true)" && echo libkokkoscore.so.4.6; } >app
    chmod +x app
    expect_status 3 "$devcheck" run -- sh -c "$lists" sh ./app
    expect_equal "$(cat stdout)" "$checker|unset|./app"
}

test_slurm_is_asked_for_our_variables_where_it_would_hold_them_back() {
    printf '#!/bin/sh\necho "$SLURM_EXPORT_ENV $*"\n' >srun
    chmod +x srun
    SLURM_EXPORT_ENV=NONE expect_status 3 "$devcheck" run --repair -- ./srun --export=HOME app
    local variable option name
    read -r variable option _ <stdout
    for name in KOKKOS_TOOLS_LIBS DEVCHECK_OUT DEVCHECK_JOB DEVCHECK_REPAIR; do
        [[ ,$variable, == *,$name,* && $option, == --export=HOME*,$name,* ]]
    done
    SLURM_EXPORT_ENV=ALL expect_status 3 "$devcheck" run -- ./srun true --export=mesh.vtk
    expect_equal "$(cat stdout)" 'ALL true --export=mesh.vtk'
}

# As PRRTE 3.0 reads its list; other_nodes_test.sh tries whichever Open MPI is installed.
test_open_mpi_5_is_given_values_that_it_would_split() {
    mkdir bin # since Bazel puts the working directory on PATH
    { cat "$(type -P printenv)" && echo prterun; } | tee bin/mpiexec >bin/mpirun
    chmod +x bin/*
    OMPI_MCA_mca_base_env_list_delimiter=, expect_status 3 "$devcheck" run --out n=4 -- \
        bin/mpirun OMPI_MCA_mca_base_env_list
    tr ';' '\n' <stdout >entries
    expect_status 0 grep -xF -e "DEVCHECK_OUT=$(pwd -P)/n=4" entries
    expect_status 0 grep -x DEVCHECK_JOB entries
    expect_status 3 "$devcheck" run --out 'n=4;m=2' -- bin/mpiexec OMPI_MCA_mca_base_env_list
    expect_text stderr 'add `-x DEVCHECK_OUT`'
}

test_a_copy_without_its_library_says_so() {
    cp "$devcheck" alone
    expect_status 2 ./alone run -- true
    expect_text stderr 'cannot find libdevcheck.so'
}

test_a_thread_of_the_vendors_library_takes_no_signal_from_the_job() {
    # shellcheck disable=SC2016 # for the command's shell
    LD_LIBRARY_PATH=$root/tests/command/run/threaded expect_status 4 "$devcheck" run -- \
        sh -c 'ls /proc/$PPID/task | wc -l; kill -TERM $PPID; exec sleep 60'
    expect_text stderr 'NVML has a thread'
    expect_equal "$(<stdout)" 1
    expect_text stderr 'ended with status 143'
}

test_a_list_of_variables_on_the_launchers_command_line_gets_ours_too() {
    printf '#!/bin/sh\necho "$*"\n' >mpiexec
    chmod +x mpiexec
    local option
    for option in '-genvlist ' '-envlist ' -genvlist= '-n 2 -genvlist ' '--mca mca_base_env_list '; do
        # shellcheck disable=SC2086 # split on purpose
        expect_status 3 "$devcheck" run -- ./mpiexec ${option}HOME app
        [[ $(<stdout) == "${option}HOME"[,\;]*DEVCHECK_OUT*' app' ]]
    done
}

run_tests
