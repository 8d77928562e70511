#!/usr/bin/env bash
# An MPICH program under Open MPI's launcher: each process is a job of one rank
# (open-mpi/ompi#13523).
# shellcheck source=tests/mpi/job.sh
. tests/mpi/job.sh

test_the_guard_refuses_unless_they_may_run_apart() {
    one_node 2 2
    job 0 "$root/tests/mpi/guarded_mpich"
    expect_equal "$(grep -c 'its MPI job has one rank, but openmpi started several' stderr)" 2
    GPU_NOCONSTRAIN=1 job 0 "$root/tests/mpi/guarded_mpich"
    expect_text stderr 'local rank 1: device 1 of 2'
}

run_tests
