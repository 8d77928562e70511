# shellcheck shell=bash disable=SC2154
# A copy of the checkout to damage. It keeps its place between runs, and so its Bazel cache.

# enter_scratch NAME: moves into a fresh copy. Sets $checkout, and $work, an empty directory.
enter_scratch() {
    checkout=$PWD
    local home
    home=$tools/scratch/$(cksum <<<"$checkout" | cut -d' ' -f1)-$1
    mkdir -p "$home"
    exec {scratch_lock}>"$home/lock"
    flock -n "$scratch_lock" || die "another run is using $home"
    work=$home/work
    rm -rf "$work" "$home/tree"
    mkdir "$work" "$home/tree"
    tar -c --anchored --exclude='./.?*/*' --exclude='./bazel-*' --exclude=./fuzz-out . |
        tar -x -C "$home/tree"
    cd "$home/tree" || exit
    trap 'bazel shutdown 2>/dev/null' EXIT
}
