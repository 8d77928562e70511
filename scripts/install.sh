#!/usr/bin/env bash
# Build optimised, and install a copy that can be moved: PREFIX [BAZEL_OPTION...]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"

usage='Usage: ./dev install PREFIX [BAZEL_OPTION...]
Example: ./dev install ~/.local'
case ${1:-} in
-h | --help) echo "$usage" && exit ;;
--prefix=?*) set -- "${1#--prefix=}" "${@:2}" ;;
'' | -*) die "install needs a directory"$'\n'"$usage" ;;
esac
prefix=${1/#\~\//$HOME/}
[[ $prefix == /* ]] || prefix=$caller_directory/$prefix
prefix=$(realpath -m -s -- "$prefix")
mkdir -p -- "$prefix" || die "cannot make the directory $prefix"
[[ -w $prefix ]] || die "cannot write in $prefix"

need_packages "${build_packages[@]}"
need_bazel
bazel build --compilation_mode=opt "${@:2}" //packaging >&2

# install(1) replaces a file and does not write into it, so jobs that have it mapped run on.
while IFS= read -r place; do
    file=bazel-bin/packaging/prefix/$place
    mode=644
    ! cmp -s -n 4 "$file" <(printf '\177ELF') || mode=755
    ! cmp -s -n 2 "$file" <(printf '#!') || mode=755
    install -D -m "$mode" -- "$file" "$prefix/$place"
done <bazel-bin/packaging/manifest.txt

say "installed $("$prefix/bin/devcheck" --version | sed -n 1p) in $prefix"
