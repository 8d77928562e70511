# Completion of devcheck for bash. It asks the program itself, so it knows what --help knows.

# _devcheck_words PROGRAM COMMAND PREVIOUS CURRENT: what may stand here; nothing means a file.
_devcheck_words() {
    local help value
    if [[ -z $2 || $2 == help ]]; then
        "$1" --help | sed -n 's/^  \([a-z]*\)   *[A-Z].*/\1/p'
        [[ -n $2 ]] || echo help --help --version
        return
    fi
    help=$(ARGP_HELP_FMT=rmargin=4000 "$1" "$2" --help | grep -E '^(Usage:|  -., --|      --)')
    [[ $3 != --[a-z]* ]] || value=$(grep -oP -- " \\Q$3\\E=\\K\\S+" <<<"$help")
    if [[ -z $value && $4 == -* ]]; then
        grep -oP '^(  -., |      )\K--[a-z-]+' <<<"$help"
    elif [[ $value == RULE || (-z $value && $2 == rules) ]]; then
        "$1" rules | cut -d ' ' -f 1
    elif [[ $value == *\|* ]]; then
        echo "${value//|/ }"
    elif [[ -z $value ]]; then
        grep -oP '^Usage:.*\[\K[a-z_]+(\|[a-z_]+)+' <<<"$help" | tr '|' ' '
    fi
}

_devcheck() {
    local program=${1/#\~/$HOME} current=${2#=} previous=$3 command='' i
    for ((i = 2; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- ]] || continue
        if declare -F _command_offset >/dev/null; then
            _command_offset $((i + 1))
        elif ((i + 1 == COMP_CWORD)); then
            mapfile -t COMPREPLY < <(compgen -c -- "$current")
        fi
        return
    done
    ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    mapfile -t COMPREPLY < <(compgen -W \
        "$(_devcheck_words "$program" "$command" "$previous" "$current" 2>/dev/null)" -- "$current")
}

complete -o default -F _devcheck devcheck
