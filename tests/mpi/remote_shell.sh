#!/usr/bin/env bash
# In the place of ssh: runs the command here, as if on the node 127.0.0.N. As after a login, nothing
# of the caller's environment is left; the node's own is in the file node.N beside this script.
while [[ $1 == -* ]]; do shift; done
host=$1
mapfile -t settings <"$(dirname "$0")/node.${host##*.}"
rename=()
if unshare --map-root-user --uts true 2>/dev/null; then
    # shellcheck disable=SC2016 # for the inner shell
    rename=(unshare --map-root-user --uts sh -c 'hostname "$0" && exec "$@"' "$host")
fi
exec env -i PATH="$PATH" "${settings[@]}" "${rename[@]}" sh -c "${*:2}"
