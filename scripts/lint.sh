#!/usr/bin/env bash
# Run clang-format, clang-tidy, buildifier and shellcheck: [--fix] [PATH...]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"

buildifier_version=8.5.1

need_buildifier() {
    local release=https://github.com/bazelbuild/buildtools/releases/download
    if need_conda "buildifier-$buildifier_version" "buildifier=$buildifier_version"; then
        buildifier=$tools/buildifier-$buildifier_version/bin/buildifier
    else
        buildifier=$tools/buildifier-official
        need_download buildifier-official \
            "$release/v$buildifier_version/buildifier-linux-$(dpkg --print-architecture)"
    fi
}

# each PATTERN COMMAND...: runs COMMAND on the chosen files whose names match.
each() {
    git ls-files --cached --others --exclude-standard -- "${paths[@]}" |
        { grep -E "$1" || true; } | xargs -r -d '\n' "${@:2}"
}

tidy_flags() {
    local cuda=${CUDA_HOME:-/usr/local/cuda} have_cuda=0
    [[ ! -e $cuda/include/cuda.h ]] || have_cuda=1
    echo -std=c11 -D_GNU_SOURCE -I. -DDC_HAVE_CUDA=$have_cuda -isystem "$cuda/include" \
        -isystem "$cuda/extras/CUPTI/include" -DDC_HAVE_HIP=1 -D__HIP_PLATFORM_AMD__
    pkg-config --cflags mpich | sed 's/-I/-isystem /g'
}

tidy() {
    local database
    database=$(mktemp -d)
    tidy_flags | xargs -n 1 printf '%s\n' | sed "s|^-I\.\$|-I$PWD|" >"$database/compile_flags.txt"
    each '\.c$' -n 4 -P "$(nproc)" clang-tidy --quiet -p "$database" \
        --header-filter="^$PWD/" 2> >(grep -v 'warnings\? generated' >&2) || status=1
    rm -r "$database"
}

format=(--dry-run --Werror)
starlark=(-mode=check -lint=warn)
if [[ ${1:-} == --fix ]]; then
    format=(-i)
    starlark=(-lint=fix)
    shift
fi
# Bazel 7 has these rules built in; loading them would mean downloading them.
starlark+=("-warnings=-native-cc-binary,-native-cc-import,-native-cc-library,-native-cc-test,\
-native-cc-info,-native-cc-common,-native-sh-binary,-native-sh-library,-native-sh-test")
paths=("${@:-.}")
status=0

need_packages "${test_packages[@]}" "${lint_packages[@]}"
need_buildifier
each '\.(c|h|cpp|cu|hip)$' clang-format "${format[@]}" || status=1
each '(^|/)(BUILD|WORKSPACE)$|\.bzl$' "$buildifier" "${starlark[@]}" || status=1
each '\.(sh|bash)$|^dev$|^\.ci/run$' shellcheck -x || status=1
tidy
exit $status
