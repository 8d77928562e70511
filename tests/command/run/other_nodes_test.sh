#!/usr/bin/env bash
# A real launcher starts ranks on "another node": 127.0.0.2, through a stand-in for ssh that, like
# ssh, passes on no environment.
# shellcheck disable=SC2016
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
devcheck=$root/src/cli/devcheck heat=$root/examples/heat/heat
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_oob_tcp_if_include=lo

cat >"$TEST_TMPDIR/ssh" <<'END'
#!/bin/bash
while [[ $1 == -* ]]; do shift; done
exec env -i PATH="$PATH" HOME="$PWD" ELSEWHERE=yes bash -c "${*:2}"
END
chmod +x "$TEST_TMPDIR/ssh"

if [[ $KIND == openmpi ]]; then
    launch=("$LAUNCHER" --mca plm_rsh_agent "$TEST_TMPDIR/ssh" --host 127.0.0.2:2 --bind-to none -n 2)
    own_ways=('-x MINE' '--mca mca_base_env_list MINE')
else
    launch=("$LAUNCHER" -iface lo -launcher ssh -launcher-exec "$TEST_TMPDIR/ssh" -hosts 127.0.0.2 -n 2)
    own_ways=('' '-genvlist MINE')
fi

test_the_settings_reach_other_nodes_beside_the_users_own() {
    local way
    for way in "${own_ways[@]}"; do
        # shellcheck disable=SC2086 # split on purpose
        MINE=kept expect_status 0 "$devcheck" run --repair --out "n=${#way}" --json report.json -- "${launch[@]}" $way \
            sh -c 'echo "$ELSEWHERE $MINE $DEVCHECK_REPAIR"; "$0" 1' "$heat"
        expect_equal "$(grep -c 'yes kept 1' stdout)" 2
        expect_json report.json '[.nodes[].processes[].rank]' '[0,1]'
    done
}

test_a_rank_that_leaves_nothing_is_named() {
    expect_status 3 "$devcheck" run --json report.json -- "${launch[@]}" \
        sh -c 'test "$OMPI_COMM_WORLD_RANK$PMI_RANK" = 1 || "$0" 1' "$heat"
    expect_json report.json '[.verdict, .missing_ranks]' '["unchecked",[1]]'
}

run_tests
