# Reads VERDICT, FILE, LINE and NAME for each mutant, sorted by file. Prints the survivors that have
# no reason, the reasons that have no survivor, and the score. Takes `explanations`, a directory, and
# `required`, a percentage.
BEGIN { FS = "\t" }

function reasons_of(file) { return explanations substr(file, length("ref/")) ".txt" }

# Names, one to a line, are explained by the indented text after them.
function read_reasons(file,    text, waiting, count) {
    while ((getline text <reasons_of(file)) > 0) {
        sub(/[ \t\r]+$/, "", text)
        if (text ~ /^[ \t]/)
            while (count) unused[file, waiting[count--]] = 1
        else if (text != "" && text !~ /^#/)
            waiting[++count] = text
    }
}

function row(name,    tried) {
    tried = tally[name, "killed"] + tally[name, "survived"]
    printf "%-32s %8d %7d %9d %7.1f%% %10d\n", name, tried, tally[name, "killed"],
           tally[name, "survived"], tried ? 100 * tally[name, "killed"] / tried : 100,
           tally[name, "identical"]
    return tally[name, "killed"] * 100 >= required * tried
}

$2 != files[file_count] { files[++file_count] = $2; read_reasons($2) }

{ tally[$2, $1]++; tally["total", $1]++ }

$1 == "survived" && !(($2, $4) in unused) { printf "%s:%d: survived: %s\n", $2, $3, $4; faults++ }

$1 == "survived" { delete unused[$2, $4] }

END {
    for (key in unused) {
        split(key, part, SUBSEP)
        printf "%s: out of date: %s\n", reasons_of(part[1]), part[2]
        faults++
    }
    printf "%s%-32s %8s %7s %9s %8s %10s\n", faults ? "\n" : "", "file", "mutants", "killed",
           "survived", "score", "identical"
    for (i = 1; i <= file_count; i++)
        row(files[i])
    enough = row("total")
    printf "Not counted: %d that optimise to identical code, and %d that do not compile.\n",
           tally["total", "identical"], tally["total", "invalid"]
    if (!enough)
        printf "The score is under %d%%.\n", required
    exit faults || !enough
}
