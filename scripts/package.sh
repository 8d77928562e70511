#!/usr/bin/env bash
# Make a tarball that runs wherever it is unpacked, and print its path: [DIRECTORY]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"

usage='Usage: ./dev package [DIRECTORY [BAZEL_OPTION...]]
Example: ./dev package ~/releases'
case ${1:-} in
-h | --help) echo "$usage" && exit ;;
-*) die "package takes a directory first"$'\n'"$usage" ;;
esac
directory=$(cd "$caller_directory" && mkdir -p -- "${1:-.}" && cd -- "${1:-.}" && pwd) ||
    die "cannot make the directory $1"

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
bash scripts/install.sh "$stage/prefix" "${@:2}"
name=$("$stage/prefix/bin/devcheck" --version | sed -n '1s/ /-/p')-linux-$(uname -m)
mv "$stage/prefix" "$stage/$name"
for library in $(readelf -d "$stage/$name/bin/devcheck" | grep -oE 'lib(hwloc|jansson|dw|elf|stdc)[^]]*'); do
    say "this machine has no static $library to link in, so the target will need that library"
done

# The same files give the same bytes, whoever packs them and whenever.
time=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
tar -C "$stage" --sort=name --mtime="@$time" --owner=0 --group=0 --numeric-owner --mode=go=rX \
    -c "$name" | gzip -n >"$stage/$name.tar.gz"
mv "$stage/$name.tar.gz" "$directory/"
echo "$directory/$name.tar.gz"
