#!/usr/bin/env bash
# Build optimised, and install a copy that can be moved: PREFIX [BAZEL_OPTION...]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=scripts/lib/install.sh
. scripts/lib/install.sh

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
build_and_install "$prefix" "${@:2}"
say "installed $("$prefix/bin/devcheck" --version | sed -n 1p) in $prefix"
