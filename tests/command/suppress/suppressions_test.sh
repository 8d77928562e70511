#!/usr/bin/env bash
# --suppressions and --write-suppressions.
. tests/harness/harness.sh
. tests/command/stack/fences.sh
(cd "$TEST_TMPDIR" && build -O1 -g)
app=$TEST_TMPDIR/app

test_a_new_site_in_a_known_function_fails() {
    printf '[default-instance]\nfunction = app::Solver::step\nsites = 1\n' >known.supp
    check 0 --suppressions known.supp -- "$app" once twice
    check 1 --suppressions known.supp -- "$app" again
    expect_text stderr 'known.supp:1 allows 1 call site like this one, and there are 2'
    expect_text stderr "fences.cpp:$(line_of 'the second site')"
    expect_no_text stderr 'unused'
}

test_a_new_site_fails_in_a_stripped_program_too() {
    strip "$app" -o app
    check 1 --write-suppressions known.supp -- ./app a
    expect_text stderr 'build with -g'
    check 0 --suppressions known.supp -- ./app a
    sed -i '/^label/d' known.supp
    check 1 --suppressions known.supp -- ./app again
    expect_text stderr '(2 errors'
}

test_a_run_that_checks_nothing_leaves_the_baseline() {
    echo '[far-gpu]' >known.supp
    check 4 --write-suppressions known.supp -- false
    expect_equal "$(<known.supp)" '[far-gpu]'
}

test_a_baseline_matches_its_own_labels_and_no_others() {
    local labels=('*' 'a?' ' lead' 'trail ' 'a # b' '#1' '"quoted"' "'single'" 'back\slash' '[x]' ''
        $'two\nlines\t' $'\e[2J\xc2\x9b\xe2\x80\xae' $'\xff' 'größe')
    check 1 --write-suppressions known.supp -- "$app" "${labels[@]}"
    expect_text stderr 'wrote 15 suppressions to known.supp'
    expect_no_text known.supp $'\e'
    check 1 --suppressions known.supp -- "$app" "${labels[@]}" ab
    expect_json report.json '[[.findings[].label], (.suppressed | length), .unused_suppressions]' '[["ab"],15,[]]'
}

test_a_baseline_is_the_same_from_another_build_and_order() {
    check 1 --write-suppressions first.supp -- "$app" a again
    build -O0 -g
    check 1 --write-suppressions second.supp -- ./app again a
    expect_status 0 cmp first.supp second.supp
    expect_text first.supp 'sites = 2'
}

test_writing_to_a_file_that_was_read_adds_to_it() {
    printf '# Mine.\n[*]\nlabel = a*  # why' >known.supp
    : >other.supp
    check 1 --suppressions other.supp --suppressions known.supp --write-suppressions ./known.supp -- "$app" ab new
    expect_equal "$(grep -E '#|label' known.supp | xargs)" '# Mine. label = a* # why label = new'
    check 0 --suppressions known.supp -- "$app" ab new
}

test_unused_entries_are_listed_and_fail_nothing() {
    printf '[far-gpu]\n' >one.supp
    : >empty.supp
    printf '\n[*]\nprogram = app\nframe = main\n\n[default-*]\nlabel = gone\n' >two.supp
    check 0 --strict --suppressions one.supp --suppressions empty.supp --suppressions two.supp -- "$app" a
    expect_text stderr 'unused suppression: one.supp:1: [far-gpu] matched nothing'
    expect_text stderr 'unused suppression: two.supp:6: [default-*] matched nothing'
    expect_json report.json '[.verdict, .suppressed[].suppression.line, [.unused_suppressions[].line]]' '["clean",2,[1,6]]'
    expect_no_text stderr 'more; --json'
    printf '[far-gpu]\nprogram = %s\n' {1..23} >many.supp
    check 1 --suppressions many.supp -- "$app" a
    expect_equal "$(grep -c '^unused suppression' stderr)" 20
    expect_text stderr '... and 3 more; --json lists all'
}

test_the_file_may_be_saved_in_any_usual_way() {
    printf '[default-instance]\r\n\tLabel: "a"  \r\n' >crlf.supp
    { printf '\xef\xbb\xbf' && cat crlf.supp; } >marked.supp
    iconv -t UTF-16 crlf.supp >wide.supp
    local file
    for file in crlf marked wide; do
        check 1 --suppressions $file.supp -- "$app" a b
        expect_json report.json '[.findings[].label, .suppressed[].label]' '["b","a"]'
    done
}

test_a_bad_line_is_named_before_the_job_starts() {
    local rows=(
        '[default-instanse]' ":1: there is no rule 'default-instanse'; did you mean 'default-instance'?"
        '[*]\n\nlable = a' ":3: there is no key 'lable'; did you mean 'label'?"
        '[*]\ncolour = 4' 'the keys are label, region'
        'rule: far-gpu' ':1: there is no key '\''rule'\''; an entry begins with its rule'
        '{\n  name\n}' ":1: '{' is neither [RULE] nor KEY = VALUE"
        '[*]\nsites = \033[2J' ":2: sites must be a number from 1 to 1000000, not '\\x1b[2J'"
    )
    local i
    for ((i = 0; i < ${#rows[@]}; i += 2)); do
        printf '%b' "${rows[i]}" >bad.supp
        check 2 --suppressions bad.supp -- touch started
        expect_text stderr "${rows[i + 1]}"
    done
    check 2 --suppressions missing.supp -- touch started
    expect_text stderr "cannot read 'missing.supp'"
    echo '[*]' >known.supp
    check 2 --suppressions known.supp --junit known.supp -- touch started
    [[ ! -e started ]] || fail 'the job started'
}

run_tests
