#compdef devcheck
# Completion of devcheck for zsh. It asks the program itself, so it knows what --help knows.

local program=${(Q)~words[1]} line action
local -a subcommands rules specs match mbegin mend
local -i dashes=${words[(i)--]}

if (( dashes < CURRENT )); then
    shift dashes words
    (( CURRENT -= dashes ))
    _normal
    return
fi

if (( CURRENT == 2 )) || [[ $words[2] == help ]]; then
    subcommands=(${(f)"$($program --help | sed -n 's/^  \([a-z]*\)   *\([A-Z].*\)/\1:\2/p')"})
    _describe command subcommands
    return
fi

rules=(${${(f)"$($program rules)"}%% *})
action=_files
[[ $words[2] != rules ]] || action="($rules)"
for line in ${(f)"$(ARGP_HELP_FMT=rmargin=4000 $program $words[2] --help 2>/dev/null)"}; do
    if [[ $line == (#b)Usage:*\[([a-z_]##(\|[a-z_]##)##)* ]]; then
        action="(${match[1]//|/ })"
    elif [[ $line == (#b)('  -'?', '|'      ')(--[a-z-]##)('='[^ ]##|\[=[^ ]##|)' '#(*) ]]; then
        line="[${match[4]//(#m)[\[\]\\:]/\\$MATCH}]"
        case $match[3] in
        ('=RULE') specs+=("*$match[2]=${line}:rule:($rules)") ;;
        ('='*\|*) specs+=("$match[2]=${line}:value:(${${match[3]#=}//|/ })") ;;
        ('='*) specs+=("$match[2]=${line}:value:_files") ;;
        (*) specs+=("$match[2]$line") ;;
        esac
    fi
done
shift words
(( CURRENT-- ))
_arguments $specs "*:operand:$action"
