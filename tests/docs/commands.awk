# Writes each command of a page to N.command, and the output that the page shows to N.shown.
# In a `console` block, a command follows "$ ". With all=1, each line of an `sh` block is one too.
/^```/ {
    kind = kind ? "" : substr($0, 4) "."
    next
}

continued {
    print >(count ".command")
    continued = /\\$/
    next
}

kind == "console." && sub(/^\$ /, "") || all && kind == "sh." && /^[^#]/ {
    sub(/  +# .*/, "")
    print >(++count ".command")
    if (kind == "console.")
        printf "" >(count ".shown")
    continued = /\\$/
    next
}

kind == "console." { print >(count ".shown") }

# A block with no language, or an indented one, could hide a command from this file.
all && (kind == "." || kind ~ /^(ba|z)sh|^shell/ || !kind && /^    /) {
    print FILENAME ":" FNR ": make this a block of sh, console or text" >"/dev/stderr"
    exit 1
}
