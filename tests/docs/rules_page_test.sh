#!/usr/bin/env bash
# docs/rules.md is what the table of rules and today's messages give.
. tests/harness/harness.sh

test_the_page_is_current() {
    (cd "$root" && tools/rules_page/rules_page --print) >page.md
    diff -u "$root/docs/rules.md" page.md || fail 'docs/rules.md is stale: bazel run //tools/rules_page'
}

run_tests
