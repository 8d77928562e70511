# shellcheck shell=bash
# Sourced first by every script: moves to the checkout and defines the need_* functions.
set -euo pipefail

# shellcheck disable=SC2034 # for the scripts that take a relative path
caller_directory=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
tools=${XDG_CACHE_HOME:-$HOME/.cache}/devcheck

say() { printf 'dev: %s\n' "$*" >&2; }

die() {
    say "$@"
    exit 2
}

# shellcheck source=scripts/lib/packages.sh
. scripts/lib/packages.sh
# shellcheck source=scripts/lib/bazel.sh
. scripts/lib/bazel.sh
