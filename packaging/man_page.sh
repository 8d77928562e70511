#!/usr/bin/env bash
# man_page.sh DEVCHECK: writes devcheck(1) from what that program says of itself.
set -euo pipefail

# EMULATOR runs a program that was built for another processor.
program=$1
devcheck() { ${EMULATOR:-} "$program" "$@"; }

# A wide margin keeps each option and paragraph on one line, for man to fill.
export LC_ALL=C ARGP_HELP_FMT=rmargin=4000,no-dup-args-note

escape() { sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'; }

# Usage lines become bold, options tagged paragraphs, and other indented lines stand as they are.
typeset_help() {
    escape | awk '
        function fill() { if (verbatim) print ".fi\n.RE"; verbatim = 0 }
        /^ +(\\-., )?\\-\\-(help|usage) / { next }
        /^(Usage:|  or: ) / { sub(/^(Usage:|  or: ) /, ""); print "\\fB" $0 "\\fR\n.PP"; next }
        /^(  \\-|      \\-\\-)/ && !verbatim {
            sub(/^ +/, "")
            match($0, /^(\\-., )?[^ ]+/)
            print ".TP\n\\fB" substr($0, 1, RLENGTH) "\\fR"
            $0 = substr($0, RLENGTH + 1)
            sub(/^ +/, "")
            if ($0 != "") print
            next
        }
        /^                    / && !verbatim { sub(/^ +/, ""); print; next }
        /^  / { if (!verbatim) print ".RS 2\n.nf"; verbatim = 1; print "\\&" substr($0, 3); next }
        /^$/ { fill(); gap = 1; next }
        { fill(); if (gap) print ".PP"; gap = 0; print }
        END { fill() }'
}

printf '.TH DEVCHECK 1 "" "%s" "User Commands"\n.nh\n.ad l\n' "$(devcheck --version | sed -n 1p)"
printf '.SH NAME\ndevcheck \\- check which device a Kokkos program really uses\n'
echo .SH DESCRIPTION
devcheck --help | typeset_help
echo .SH COMMANDS
for command in $(devcheck --help | sed -n 's/^  \([a-z]*\)   *[A-Z].*/\1/p'); do
    echo ".SS $command"
    devcheck "$command" --help | typeset_help
done
echo .SH RULES
devcheck rules | escape | sed -E 's/^([^ ]+) +([a-z]+) +/.TP\n\\fB\1\\fR (\2)\n/'
