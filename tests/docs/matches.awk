# matches.awk SHOWN PRINTED: succeeds if a page shows what a command printed.
# A line of "..." stands for any lines, and "..." in a line for any text. Runs of blanks count as one.
function plain(line) {
    gsub(/ +/, " ", line)
    sub(/ $/, "", line)
    return line
}

function pattern(line) {
    gsub(/[][\\^$.|?*+(){}]/, "\\\\&", line)
    gsub(/\\\.\\\.\\\./, ".*", line)
    return "^" line "$"
}

function matches(s, p) {
    if (s > shown_count)
        return p > printed_count
    if (shown[s] ~ /^ ?\.\.\.$/)
        return matches(s + 1, p) || p <= printed_count && matches(s, p + 1)
    return p <= printed_count && printed[p] ~ pattern(shown[s]) && matches(s + 1, p + 1)
}

FILENAME == ARGV[1] { shown[++shown_count] = plain($0) }
FILENAME == ARGV[2] { printed[++printed_count] = plain($0) }
END { exit !matches(1, 1) }
