#!/usr/bin/env bash
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh

mutants=$root/tools/mutate/mutants

write_subject() {
    cat >subject.c <<'END'
#include <a-1.h>
#define LIMIT 8u /* not 9 < 10 */

typedef struct {
    char room[4];
} box;

static bool fits(const box *b, int n)
{
    char *copy[2];
    if (n < LIMIT && !b)
        return false;
    log_it("1 + 1",
           n);
    return b->room[0];
}
END
}

test_operators_constants_and_statements_are_mutated_and_nothing_else() {
    write_subject
    expect_status 0 "$mutants" subject.c
    diff <(cut -f2- stdout) - <<'END'
2	LIMIT: #define LIMIT [8u => 9u]
2	LIMIT: #define LIMIT [8u => 7u]
12	fits: [return false => ];
13	fits: [log_it("1 + 1", => ]
11	fits: if (n [< => <=] LIMIT && !b)
11	fits: if (n [< => >=] LIMIT && !b)
11	fits: if (n < LIMIT [&& => ||] !b)
11	fits: if (n < LIMIT && [! => ]b)
12	fits: return [false => true];
15	fits: return b->room[[0 => 1]];
END
}

test_a_mutant_differs_in_one_place() {
    write_subject
    expect_status 0 "$mutants" subject.c 7
    diff <(sed 's/&&/||/' subject.c) stdout
    expect_status 2 "$mutants" subject.c 11
}

test_probes_show_which_lines_ran_and_change_nothing_else() {
    cat >subject.c <<'END'
int main(int count, char **words)
{
    int status = 0;
    do {
        if (count > 1)
            status = 3;
        else
            status =
                4;
    } while (!words);
    return status;
}
END
    "$root/tools/mutate/probes" subject.c marks/ 3 6 9 10 >probed.c
    gcc probed.c
    mkdir marks
    expect_status 4 ./a.out
    expect_equal "$(echo marks/*)" 'marks/0 marks/3 marks/9'
    expect_status 3 ./a.out word
    [[ -e marks/6 ]]
}

score() { awk -f "$root/scripts/lib/mutation.awk" -v explanations=. -v required="$1" verdicts; }

test_each_survivor_needs_a_reason_and_each_reason_a_survivor() {
    printf '%s\tref/a.c\t3\t%s\n' killed one survived two identical three invalid four >verdicts
    expect_status 1 score 50
    expect_text stdout 'ref/a.c:3: survived: two'
    printf 'two\r\n' >a.c.txt
    expect_status 1 score 50
    printf '    Both give the same.\r\n' >>a.c.txt
    expect_status 0 score 50
    expect_text stdout ' 50.0% '
    expect_status 1 score 51
    printf 'one\n    No longer so.\n' >>a.c.txt
    expect_status 1 score 50
    expect_text stdout 'out of date: one'
}

test_a_branch_that_is_not_taken_is_named() {
    echo 'if (a && b)' >a.c
    printf '%s\n' SF:a.c DA:1,5 BRDA:1,0,{0\,4,1\,1,2\,4,3\,0} end_of_record >lcov
    expect_status 1 awk -v chosen='  ' -f "$root/scripts/lib/coverage.awk" lcov
    expect_text stdout 'a.c:1: condition 2 is never false: if (a && b)'
    expect_text stdout '3 of    4'
}

run_tests
