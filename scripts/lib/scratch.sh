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
    scratch_tree=$home/tree
    cd "$scratch_tree" || exit
    # Bazel's server outlives its client, and must not keep the lock if this script is killed.
    # shellcheck disable=SC2317 # it takes the place of the command
    bazel() { command bazel "$@" {scratch_lock}>&-; }
    trap 'cd "$scratch_tree" && bazel shutdown 2>/dev/null' EXIT
}
