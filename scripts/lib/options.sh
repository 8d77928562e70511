# shellcheck shell=bash
# For scripts that take options. They define usage().

# Prints the arguments one to a line, with --name=value as two.
split_options() {
    local word
    for word; do
        if [[ $word == --*=* ]]; then
            printf '%s\n' "${word%%=*}" "${word#*=}"
        else
            printf '%s\n' "$word"
        fi
    done
}

# positive OPTION VALUE: prints VALUE if it is a whole number above 0.
positive() {
    [[ ${2:-} =~ ^0*([1-9][0-9]{0,8})$ ]] || die "$1 needs a whole number above 0, not '${2:-}'"
    echo "${BASH_REMATCH[1]}"
}

# For an option that the script itself does not know.
common_option() {
    [[ $1 == -h || $1 == --help ]] || die "there is no option '$1'; try --help"
    usage
    exit 0
}
