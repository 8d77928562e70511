#!/usr/bin/env bash
# Run clang-format, clang-tidy, buildifier and shellcheck: [--fix] [PATH...]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"

# shellcheck source=scripts/lib/design.sh
. scripts/lib/design.sh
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

# These are built only in other workspaces and repositories.
built_elsewhere=(packaging/consumer/*.c bazel/detect/*.c src/conform/fuzz_entry.c)

# Prints a compilation database with the flags that Bazel uses. The sources stay in the checkout.
compile_commands() {
    local base root
    base=$(bazel info output_base 2>/dev/null)
    root=$(bazel info execution_root 2>/dev/null)
    bazel aquery --noshow_progress --output=jsonproto --include_artifacts=false \
        'mnemonic(CppCompile, //... + deps(//fuzz:fuzzers, 1) + //tests/harness:race_test)' 2>"$database/log" |
        jq --arg checkout "$PWD" --arg base "$base" --arg root "$root" --args '
            [(.actions[].arguments,
              ($ARGS.positional[] | ["cc", "-std=c11", "-D_GNU_SOURCE", "-I.", "-c", .])) | {
                directory: $checkout,
                file: .[index("-c") + 1],
                arguments: (map(select(test("^-fno-canonical|^-frandom-seed") | not)
                    | sub("^(?<flag>-I)?external/"; "\(.flag // "")\($base)/external/")
                    | sub("^(?<flag>-I)?bazel-out/"; "\(.flag // "")\($root)/bazel-out/"))
                    + ["-Wno-unknown-warning-option"])
            }] | unique_by(.file)' "${built_elsewhere[@]}" >"$database/compile_commands.json" ||
        die "$(<"$database/log")"
}

# LINT_STEPS bounds the analyser's search of each function. Its own bound, which the nightly run
# keeps, takes several times as long.
tidy() {
    local database generated
    [[ -n $(each '\.(c|cpp|cu|hip)$' echo) ]] || return 0
    database=$(mktemp -d)
    need_bazel
    mapfile -t generated < <(bazel query \
        'filter("\.(h|inc|def)$", kind("generated file", //...:*))' 2>/dev/null)
    ((${#generated[@]} == 0)) ||
        quiet_bazel build --skip_incompatible_explicit_targets "${generated[@]}"
    quiet_bazel build --output_groups=compilation_prerequisites_INTERNAL_ //examples/... # renamed headers
    compile_commands
    jq -r '.[].file' "$database/compile_commands.json" >"$database/known"
    each '\.(c|cpp|cu|hip)$' printf '%s\n' >"$database/chosen"
    grep -vxFf "$database/known" "$database/chosen" |
        sed "s/^/dev: no clang-tidy, since Bazel's C compiler does not build it here: /" >&2 || true
    { grep -xFf "$database/known" "$database/chosen" || true; } |
        xargs -r -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p "$database" \
            --extra-arg={-Xclang,-analyzer-config,-Xclang,"max-nodes=${LINT_STEPS:-10000}"} \
            2> >(grep -v 'warnings\? generated' >&2) || status=1
    rm -r "$database"
}

format=(--dry-run --Werror)
starlark=(-mode=check -lint=warn)
if [[ ${1:-} == --fix ]]; then
    format=(-i)
    starlark=(-lint=fix)
    shift
fi
paths=("${@:-.}")
for path in "${paths[@]}"; do
    [[ -e $path ]] || die "there is no '$path' in the checkout. Usage: ./dev lint [--fix] [PATH...]"
done
status=0

need_packages "${test_packages[@]}" "${lint_packages[@]}"
need_buildifier
each '\.(c|h|cpp|cu|hip)$' clang-format "${format[@]}" || status=1
each '(^|/)(BUILD|WORKSPACE|MODULE.bazel)$|\.bzl$' "$buildifier" "${starlark[@]}" || status=1
each '\.(sh|bash)$|^dev$|^\.ci/run$' shellcheck -x || status=1
(($#)) || { design_holds && releases_stay_frozen; } || status=1
tidy
exit $status
