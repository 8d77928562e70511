#!/usr/bin/env bash
# The simulated node reaches the ranks of a real launcher, which is the argument.
. tests/harness/harness.sh
launcher=$1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_plm_rsh_agent=false OMPI_MCA_oob_tcp_if_include=lo HOME=$TEST_TMPDIR
export HWLOC_PLUGINS_PATH=/nonexistent
unset CUDA_VISIBLE_DEVICES

test_every_rank_is_on_the_node() {
    expect_status 0 "$root/packaging/prefix/bin/devcheck" run --simulate cuda:4 --error-exitcode 9 \
        -- "$launcher" -n 3 "$root/tests/sim/program"
    expect_equal "$(xargs <stdout)" '4 4 4'
}

run_tests
