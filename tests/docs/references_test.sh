#!/usr/bin/env bash
# What the pages refer to exists: files, headings, options, Bazel targets and variables.
# shellcheck disable=SC2013,SC2016 # the lists are of words, and the backquotes are Markdown's
. tests/harness/harness.sh

checkout=$(dirname "$(readlink -f "$0")")/../..
devcheck=$root/src/cli/devcheck
pages=("$checkout"/*.md "$checkout"/docs/*.md)

expect_none() { [[ -z $2 ]] || fail "$1:"$'\n'"$2"; }

prose() { awk '/^```/ { in_code = !in_code } !in_code' "$1"; }

# As GitHub makes them.
anchors() { prose "$1" | sed -nE 's/^#+ //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'; }

broken_links() {
    local page link file
    local -A known
    for page; do
        for link in $(prose "$page" | grep -oE '\]\([^) ]+\)' | sed -E 's/^..|.$//g' | grep -v '^https://' | sort -u); do
            file=${page%/*}/${link%%#*}
            [[ $link != '#'* ]] || file=$page
            if [[ -e $file && $link == *'#'* ]]; then
                : "${known[$file]:=$(anchors "$file" | xargs)}"
                [[ " ${known[$file]} " == *" ${link#*#} "* ]] || echo "${page##*/}: $link"
            elif [[ ! -e $file ]]; then
                echo "${page##*/}: $link"
            fi
        done
    done
}

test_links_resolve() {
    expect_none 'broken links' "$(broken_links "${pages[@]}")"
    printf '# A `b`: c\n[right](#a-b-c) [wrong](#a) [gone](gone.md)\n' >planted.md
    expect_equal "$(broken_links ./planted.md | xargs)" 'planted.md: #a planted.md: gone.md'
}

test_the_readme_lists_every_page() {
    local page
    for page in "$checkout"/docs/*.md; do expect_text "$checkout/README.md" "(docs/${page##*/})"; done
}

test_pages_that_the_source_names_exist() {
    local page
    for page in $(cd "$checkout" && grep -rIohE '\bdocs/[a-z-]+\.md' bazel examples gpu_tests packaging ref scripts src tests | sort -u); do
        [[ -e $checkout/$page ]] || fail "the source names $page"
    done
}

# Of each `devcheck COMMAND --OPTION...`, up to the checked program's own words.
test_commands_and_options_exist() {
    local command option
    grep -ohE '(^|[`$] ?|-- |[0-9] )devcheck [a-z]+( +(--[a-z][^ `]*|[^-` ][^ `]*))* --[a-z][^ `]*' "${pages[@]}" |
        sed 's/.*devcheck //' | awk '{ for (i = 2; i <= NF; i++) if (match($i, /^--[a-z-]+/)) print $1, substr($i, 1, RLENGTH) }' |
        grep -v -e ' --kokkos-' -e ' --help' | sort -u >used
    expect_text used 'run --simulate'
    while read -r command option; do
        [[ -e $command.help ]] || "$devcheck" "$command" --help >"$command.help" || fail "there is no command $command"
        grep -qE -- " $option(\$|[ =[])" "$command.help" || fail "$command has no option $option"
    done <used
}

test_bazel_packages_exist() {
    local label
    for label in $(grep -ohE '(^|[ `])//[a-z_/-]+' "${pages[@]}" | sed 's|.*//||' | grep -v example | sort -u); do
        [[ -d $checkout/$label ]] || fail "there is no package //$label"
    done
}

test_the_table_of_variables_is_that_of_the_code() {
    (cd "$checkout" && grep -rIohE '"(DEVCHECK|KOKKOS_TOOLS)_[A-Z_]*[A-Z]["=]' bazel gpu_tests/tour props/engine ref src) |
        tr -d '"=' | sort -u >code
    awk -F '|' '/^\| `/ { print $2 }' "$checkout/docs/variables.md" | grep -oE '(DEVCHECK|KOKKOS_TOOLS)_[A-Z_]+' | sort >table
    diff code table || fail 'docs/variables.md differs from the code; < is only in the code'
    grep -ohE '\bDEVCHECK_[A-Z_]*[A-Z]\b' "${pages[@]}" | sort -u >named
    expect_none 'no such variable' "$(comm -13 code named)"
}

test_commands_that_run_elsewhere_do() {
    local where file command
    while read -r where file command; do
        case $where in
        ci) expect_text "$checkout/$file" "$(cut -d ' ' -f 1,2 <<<"$command")" ;;
        gpu) expect_text "$checkout/$file" "\`$command\`" ;;
        slurm) expect_text "$checkout/$file" "${command##* }" ;;
        *) fail "what is '$where'?" ;;
        esac
        grep -qF -- "$command" "$checkout"/{README.md,docs/tutorial.md} || fail "no page has: $command"
    done < <(grep -v '^#' "$root/tests/docs/elsewhere.txt")
}

run_tests
