#!/usr/bin/env bash
# `devcheck report` on stored runs. The fixture was left by six ranks on simulated GPUs; every later
# version must open it, so it is never made again.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
devcheck=$root/src/cli/devcheck fixture=$root/tests/frozen/1.0.0/run-directory

report() { expect_status "$1" "$devcheck" report job --json report.json "${@:2}"; }

# clean_job [FILTER]: the fixture's first rank, alone, with each record passed through jq.
clean_job() {
    mkdir -p job
    jq -c 'if .variables then .variables = [] else . end | '"${1:-.}" "$fixture"/node1.1058.0.jsonl >job/a.jsonl
}

# whole_job [FILTER]
whole_job() {
    local file
    mkdir -p job
    cp "$fixture/run.json" job
    chmod u+w job/run.json
    for file in "$fixture"/*.jsonl; do jq -c "${1:-.}" "$file" >"job/${file##*/}"; done
}

expect_unchecked() {
    expect_json report.json "[.unchecked[] | select(.reason | contains(\"$1\")).rule] | join(\" \")" "\"$2\""
}

test_a_run_of_format_1_opens() {
    expect_status 1 "$devcheck" report "$fixture" --json report.json
    expect_json report.json '[.format, .verdict, .events, .launches, .incomplete, .status]' \
        '[1,"findings",110,36,false,0]'
    expect_json report.json '[.findings[] | "\(.rule) \(.ranks) \(.count)"] | unique | join("; ")' \
        '"assignment-mismatch [5] 1; device-mismatch [5] 3; fence-without-device [1,3] 2; gpu-shared [4,5] 1; stray-context [5] 1"'
    expect_json report.json '.nodes | map([.host, .layout, .idle_gpus])' \
        '[["node1",1,0],["node2",1,0],["node3",0,1]]'
    expect_json report.json '.nodes[0].processes[0] | [.rank, .pid]' '[0,1058]'
    expect_json report.json '.nodes[0].processes[1].instances[1]' \
        '{"type":"Cuda","instance":2,"device":1,"ordinal":1,"stream":3,"kernels":3,"fences":1}'
    expect_text stdout 'node1 and 1 node like it'
    expect_no_text stdout node2
    expect_text stdout 'instance 1 (GPU-c400b05d-3570-07c6-32f3-dbb48489924d, stream 3)'
    expect_text stdout 'instance 1 (stream 2)'
}

test_files_may_have_been_through_an_editor_or_a_later_release() {
    whole_job
    report 1
    mv report.json plain.json
    whole_job '.later = {a: [1]}, (select(.record == "kokkos") | {record: "later"})'
    sed -i -e '1s/^/\xEF\xBB\xBF/' -e 's/$/\r\n/' job/*
    echo notes >job/README
    report 1
    cmp plain.json report.json
}

test_what_is_in_a_files_place_is_named_and_the_rest_is_reported() {
    whole_job
    mkfifo job/pipe.jsonl
    mkdir job/directory.jsonl
    truncate -s 1T job/huge.jsonl
    ln -s nowhere job/link.jsonl
    touch job/empty.jsonl
    head -c 5000 "$devcheck" >job/binary.jsonl
    echo '{"record":"process","format":2}' >job/later.jsonl
    jq -c '.job = "other"' "$fixture"/node1.1058.0.jsonl >job/foreign.jsonl
    report 1
    expect_json report.json '[.incomplete, .events, (.findings | length)]' '[true,110,7]'
    local said
    for said in 'pipe.jsonl: is a pipe' 'directory.jsonl: is a directory' 'huge.jsonl: oversized' \
        'link.jsonl: No such file' 'empty.jsonl: empty' 'binary.jsonl: damaged' \
        'later.jsonl: is of format 2' 'foreign.jsonl: left out'; do
        expect_text stdout "incomplete: $said"
    done
}

test_a_loss_is_never_clean() {
    clean_job
    report 0
    local harm
    for harm in '$d' '$s/..$//' '/totals/d' '3s/:/ /' '2r job/a.jsonl' 's/"events":[0-9]*/"events":-1/' \
        '0,/totals/{/totals/{N;s/}\n{/xx/}}'; do
        clean_job
        sed -i "$harm" job/a.jsonl
        report 3
        expect_json report.json '[.verdict, .incomplete, .problems[0].file]' '["unchecked",true,"a.jsonl"]'
    done
    for harm in '.status = null' '.files = 2' '.format = 2'; do
        clean_job
        jq ".files = 1 | $harm" "$fixture/run.json" >job/run.json
        report 3
    done
}

test_missing_ranks_are_named() {
    whole_job
    rm job/node2.* job/node1.1058.*
    report 1
    expect_json report.json .missing_ranks '[0,2,3]'
    expect_text stdout 'missing ranks 0, 2-3 of 6'
    rm -r job
    clean_job 'if .variables then .variables = ["PMI_RANK=1", "PMI_SIZE=2000000000"] else . end'
    report 3
    expect_text stdout 'missing ranks 0, 2-1999999999'
}

test_bad_directories() {
    expect_status 2 "$devcheck" report absent
    expect_text stderr "'absent': No such file"
    expect_status 2 "$devcheck" report "$fixture/run.json"
    expect_text stderr 'Not a directory'
    expect_status 2 "$devcheck" report
    expect_status 2 "$devcheck" report "$fixture" --html /dev/full
    mkdir job
    report 3
    expect_status 2 "$devcheck" report .
    expect_text stderr "'.' is no run directory"
}

test_a_far_gpu() {
    local near='if .visible then .visible[0].cpus = $first | .visible[1].cpus = $second else . end'
    clean_job "\"0-1\" as \$first | \"2-3\" as \$second | $near"
    report 0 --strict --require far-gpu
    clean_job "\"2-3\" as \$first | \"0-1\" as \$second | $near"
    report 1 --strict
    expect_json report.json '[.findings[].rule, .nodes[0].gpus[].marks]' '["far-gpu",["far"],["idle"]]'
}

test_other_backends_leave_the_witness_rules_unchecked() {
    local backend
    for backend in 4:OpenMPTarget 5:HPX 6:Threads 7:SYCL 8:OpenACC; do
        clean_job "if .types then .types = [${backend%:*}] | .witnessed = 0 | .launches = 0 else . end"
        report 0 --require field-overflow,unpaired-event
        expect_unchecked "the ${backend#*:} backend" \
            'device-mismatch type-mismatch stream-mismatch kernel-without-device'
        expect_json report.json '[.unchecked[].rule] | index("gpu-shared") != null' true
    done
}

test_damaged_json_of_ps_is_refused_with_its_line() {
    local document='{"format": 1, "snapshot": {"host": "a"}}'
    printf '\n{"format": 1,\n}\n' >broken.json
    expect_status 2 "$devcheck" report broken.json
    expect_text stderr '`devcheck ps` (line 3: '
    printf '%s\n' "$document" "$document" 'srun: error' >labelled.json
    expect_status 3 "$devcheck" report labelled.json
    expect_text stdout 'cannot be read (line 3: '
}

test_every_witness_of_a_process_is_named() {
    clean_job '., (select(.record == "process") | {record: "witness", type: 4, name: "ompt", watching: "all"})'
    report 0
    expect_json report.json .witnesses '["cupti","ompt"]'
    expect_text stdout 'witnessed by cupti and ompt'
}

test_what_a_release_cannot_show_is_unchecked() {
    clean_job 'if .version then .version = "3.6.0" else . end'
    report 0
    expect_unchecked 'states no device' 'device-mismatch fence-without-device'
    clean_job 'if .version then .version = "3.4.1" else . end'
    report 3 --require stream-mismatch
    expect_unchecked 'reports no fences' stream-mismatch
    clean_job '., (select(.version) | {record: "unchecked", rule: "unpaired-event", reason: "too many"})'
    report 0
    expect_unchecked 'too many' unpaired-event
}

test_settings_are_not_judged_without_the_flags() {
    local select='if .variables then .variables = ["KOKKOS_DEVICE_ID=1"] else . end'
    clean_job "$select"
    report 1
    clean_job "$select | .flags_lost = true"
    report 3 --require assignment-mismatch
    expect_text stdout 'the command line could not be read'
}

test_an_unknown_release_is_said_to_be_unknown() {
    local version
    for version in 9.0.0 nightly; do
        clean_job "if .version then .version = \"$version\" else . end"
        report 0
        expect_text stdout "Kokkos $version is an unknown release"
        expect_json report.json '.kokkos[0].known' false
    done
}

test_labels_stay_text() {
    export TEXT=$'"><script>x</script>\'\e[2J\n\t%s'
    whole_job 'if .["label"] then .["label"] = env.TEXT elif .host then .host += env.TEXT
        elif .visible then .visible[].name = env.TEXT | .visible[].pci += env.TEXT else . end'
    report 1 --html page.html
    expect_json report.json '.findings[0]["label"] == env.TEXT' true
    expect_no_text stdout $'\e'
    expect_text page.html '&#60;script'
    expect_equal "$(grep -c '<script' page.html)" 2
    expect_equal "$(grep -cE 'https?:|src=|href=[^#]' page.html || true)" 0
}

test_a_large_job_is_folded() {
    "$root/bench/report/generate" job 100
    report 1 --html page.html
    expect_json report.json '[.processes, (.nodes | length, (map(.layout) | unique | length))]' '[800,100,3]'
    expect_equal "$(grep -o '^\["node' page.html | wc -l)" 100
    (($(wc -l <stdout) < 100))
}

test_the_page_has_a_cell_for_each_gpu_and_sets_commands_apart() {
    expect_status 1 "$devcheck" report "$fixture" --html page.html
    expect_text page.html '<span class=cells><i class=fine></i><i class=fine></i></span>'
    expect_text page.html '<span class=cells><i class=shared></i><i class=stray></i></span>'
    expect_text page.html '"rank 4",4,null,"0-1","shared","shared"'
    expect_text page.html 'with <code>srun --gpus-per-task=1</code>, or '
}

run_tests
