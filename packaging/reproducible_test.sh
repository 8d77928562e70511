#!/usr/bin/env bash
# Packs the last commit twice, in two places and with nothing cached, and compares the bytes.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../scripts/lib/common.sh"
need_bazel

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for copy in first another/second; do
    git clone -q . "$scratch/$copy"
    (
        cd "$scratch/$copy"
        trap 'bazel clean --expunge 2>/dev/null' EXIT
        ./dev package "$@" "$scratch/made-${copy##*/}" --disk_cache= >&2
    )
    umask 077
done
diff -r "$scratch"/made-{first,second}
cat "$scratch"/made-first/*.sha256
