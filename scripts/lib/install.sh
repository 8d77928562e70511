# shellcheck shell=bash
# Copies what //packaging builds out of Bazel's tree.

# build_and_install PREFIX BAZEL_OPTION...
build_and_install() {
    local built place file mode
    bazel build "${@:2}" //packaging >&2
    built=$(bazel info "${@:2}" bazel-bin 2>/dev/null)/packaging
    # install(1) replaces a file and does not write into it, so jobs that have it mapped run on.
    while IFS= read -r place; do
        file=$built/prefix/$place
        mode=644
        ! cmp -s -n 4 "$file" <(printf '\177ELF') || mode=755
        ! cmp -s -n 2 "$file" <(printf '#!') || mode=755
        install -D -m "$mode" -- "$file" "$1/$place"
    done <"$built/manifest.txt"
}
