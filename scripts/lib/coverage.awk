# Reads lcov, and prints what was missed and a table. `chosen` lists the files, with a blank around
# each, or none for all. Each operand of && and || is a condition of its own.
BEGIN { FS = "[:,]" }

function miss(line, what) {
    printf "%s:%d: %s: %s\n", file, line, what, source[line]
    missed = 1
}

function count(table) { table[file]++; table["total"]++ }

function row(name) {
    return sprintf("%-32s %6d of %4d %8d of %4d\n", name, run[name], lines[name], taken[name],
                   branches[name])
}

$1 == "SF" {
    file = $2
    wanted = chosen == "  " || index(chosen, " " file " ")
    for (line = 1; (getline source[line] <file) > 0; line++)
        sub(/^ */, "", source[line])
    skipping = 0
}

!wanted { next }

$1 == "DA" && source[$2] !~ /^#define/ {
    count(lines)
    if ($3 > 0)
        count(run)
    else if (!skipping)
        miss($2, "not run from here")
    skipping = never_run[file, $2] = $3 == 0
}

$1 == "BRDA" {
    count(branches)
    if ($5 + 0 > 0)
        count(taken)
    else if (!never_run[file, $2])
        miss($2, "condition " int($4 / 2 + 1) " is never " ($4 % 2 ? "false" : "true"))
}

$1 == "end_of_record" { rows = rows row(file) }

END {
    printf "%s%-32s %14s %16s\n", missed ? "\n" : "", "file", "lines run", "branches taken"
    printf "%s%s", rows, row("total")
    exit lines["total"] ? missed : 3
}
