#!/usr/bin/env bash
# `devcheck ps` on each node of a running job.
# shellcheck source=tests/mpi/job.sh
. tests/mpi/job.sh
# shellcheck source=tests/command/ps/running.sh
. tests/command/ps/running.sh

# Each rank starts the program, and becomes `ps` once all four hold their GPUs. A second launch would
# not do: each of those plays a node in a user namespace of its own.
test_ps_on_each_node_merges_into_one_report() {
    two_nodes 2 2
    cat >rank.sh <<END
all_four() { until [[ \$(ls \$1.? 2>/dev/null | wc -l) == 4 ]]; do sleep 0.1; done; }
'$app' --device=\$(($world_rank == 3)) $stop_itself >/dev/null &
app=\$!
until grep -q '^State:.T' /proc/\$app/status; do sleep 0.1; done
touch ready.$world_rank
all_four ready
{ all_four now; kill -CONT \$app; } &
END
    wrap "cd '$PWD'; . ./rank.sh"
    job 0 "$devcheck" ps --json now
    expect_status 1 "$devcheck" report --json run.json now.?
    expect_shared '[["error",[0,2]]]'
    expect_json run.json '[.nodes[].processes[].rank] | sort' '[0,1,2,3]'
    expect_status 3 "$devcheck" report now.1 now.3
    expect_text stdout 'started 4 times, and only 2'
}

run_tests
