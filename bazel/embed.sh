#!/usr/bin/env bash
# embed.sh NAME FILE...: prints C that defines NAME as the bytes of FILE, then a NUL, and NAME_size.
set -euo pipefail
echo '#include <stddef.h>'
while (($#)); do
    echo "const unsigned char $1[] = {"
    od -An -v -tu1 "$2" | sed 's/[0-9]\+/&,/g'
    echo "0};"
    echo "const size_t $1_size = sizeof $1 - 1;"
    shift 2
done
