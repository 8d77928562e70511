#!/usr/bin/env bash
# JUnit, SARIF and the page. No registry serves the first two's schemas, so this asserts their
# structure: that of junit-10.xsd and of sarif-schema-2.1.0.json.
. tests/harness/harness.sh
. tests/command/stack/fences.sh
(cd "$TEST_TMPDIR" && copy='a <b>&"c" 100%.cpp' build -O1 -g)
app=$TEST_TMPDIR/app
files=(--junit report.xml --sarif report.sarif --html report.html)

xpath() { xmllint --xpath "$1" report.xml; }

expect_structure() {
    expect_equal "$(xpath 'boolean(/testsuites/testsuite[@name][@tests = count(testcase)]
        [@failures = count(testcase/failure)][@errors = count(testcase/error)]
        [@skipped = count(testcase/skipped)])')" true
    expect_equal "$(xpath 'count(//testcase[not(@name) or not(@classname) or count(*) > 1 or
        @name = preceding-sibling::*/@name])')" 0
    # shellcheck disable=SC2016
    expect_json report.sarif '.version == "2.1.0" and (.runs[0] | .tool.driver as $driver |
        $driver.name == "devcheck" and (.invocations[0].executionSuccessful | type) == "boolean" and
        all(.results[]; $driver.rules[.ruleIndex].id == .ruleId and (.message.text | length) > 0 and
            (.level | IN("error", "warning", "note")) and
            (.locations[0].physicalLocation.artifactLocation.uri | test("^(file://)?[-A-Za-z0-9/._~%]+$"))))' true
}

test_labels_and_paths_stay_text() {
    local label=$'</script><b a="\'">&]]> [x](y) {0} \e[2J\xc2\x9b\xe2\x80\xae\xef\xbf\xbf\n.'
    DEVCHECK_TEST='</script><i>test' check 1 "${files[@]}" -- "$app" "$label"
    expect_structure
    xpath 'string(//failure)' >failure
    expect_text failure $'</script><b a="\'">&]]> [x](y) {0} \\x1b[2J\\u009b\\u202e\\uffff\\n.'
    expect_text failure 'a <b>&"c" 100%.cpp'
    jq -r '.runs[0].results[0].message.text' report.sarif >message
    expect_text message '\[x\](y) {{0}}'
    expect_text report.sarif '/a%20%3Cb%3E%26%22c%22%20100%25.cpp'
    expect_equal "$(jq -r '.runs[0].results[0].properties.label' report.sarif)" "$label"
    expect_equal "$(grep -o '</script>' report.html | wc -l)" 2
    expect_no_text report.html '<b a='
    expect_no_text report.html '<i>test'
    expect_equal "$(cat stderr report.* | LC_ALL=C grep -ac -e $'\e' -e $'\xc2\x9b' -e $'\xe2\x80\xae' || true)" 0
}

test_a_site_that_many_tests_reach_is_one_problem_everywhere() {
    # shellcheck disable=SC2016
    check 1 "${files[@]}" -- sh -c 'cp "$0" other; DEVCHECK_TEST=one "$0" a; DEVCHECK_TEST=two ./other a a' "$app"
    expect_structure
    expect_json report.json '.findings | length' 2
    expect_text stderr 'fence "a", 3 times'
    expect_text stderr 'tests: one, two'
    expect_text stderr '(1 error, 0 warnings'
    expect_text report.html '</span> 1 error, 0 warnings'
    expect_equal "$(xpath 'count(//failure)')" 1
    expect_json report.sarif '[.runs[0].results[].properties | .count, .tests]' '[3,["one","two"]]'
}

test_junit_is_green_only_if_the_run_is() {
    local red='count(//failure | //error)'
    expect_status 0 "$devcheck" run "${files[@]}" -- "$app" a
    expect_structure
    expect_equal "$(xpath "$red")" 0
    expect_equal "$(xpath 'count(//testcase[@name = "unpaired-event"][not(*)])')" 1
    expect_equal "$(xpath 'count(//testcase[@name = "default-instance"])')" 0

    expect_status 3 "$devcheck" run "${files[@]}" -- true
    expect_structure
    expect_equal "$(xpath "$red")" 1
    expect_json report.sarif '.runs[0].invocations[0].executionSuccessful' false
    expect_status 4 "$devcheck" run "${files[@]}" -- sh -c "$app a; exit 7"
    expect_equal "$(xpath 'string(//error/@message)')" "'sh' ended with status 7"
    expect_status 3 "$devcheck" run "${files[@]}" --require stream-mismatch -- "$app" a
    expect_equal "$(xpath 'string(//testcase[failure]/@name)')" stream-mismatch
}

test_one_file_may_be_standard_output() {
    check 1 --out run -- "$app" a
    expect_status 1 "$devcheck" report run --sarif -
    expect_json stdout '.runs[0].results | length' 1
    expect_text stderr 'verdict: findings'
    expect_status 2 "$devcheck" report run --sarif - --junit -
    expect_text stderr "--junit and --sarif both name '-'"
}

test_the_page_says_what_is_wrong_and_where() {
    SLURM_JOB_ID=4711 check 1 "${files[@]}" -- sh -c "$app a"
    expect_text report.html '<h1>Work is done on the default instance'
    expect_text report.html '<span>app</span> <span>job 4711</span>'
    expect_equal "$(grep -oE 'class=(site|stack|remedy)' report.html | xargs)" 'class=site class=stack class=remedy'
    expect_text report.html '<a href=#process-0>'
    sed -n '/<script id=nodes/,/<\/script>/{s/<[^>]*>//;p}' report.html >nodes.json
    expect_json nodes.json '.[0][3][0][6:8]' '["error",[1]]'
}

run_tests
