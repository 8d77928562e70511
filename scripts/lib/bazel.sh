# shellcheck shell=bash disable=SC2154
# Puts a fitting Bazel on PATH: the one that is there, else conda-forge's, else the official one.

bazel_fits() {
    local wanted
    wanted=$(<.bazelversion)
    [[ $(bazel --version 2>/dev/null) == "bazel ${wanted%%.*}."* ]]
}

# conda-forge's build runs only with its own Java and its own output root.
write_conda_launcher() {
    printf '#!/usr/bin/env bash\nexport JAVA_HOME=%q\n' "$1/lib/jvm"
    printf '[[ "$*" != --version ]] || exec %q --version\n' "$1/bin/bazel-real"
    printf 'exec %q --output_user_root %q "$@"\n' "$1/bin/bazel-real" "$1/share/bazel"
}

install_bazel() {
    local version release=https://github.com/bazelbuild/bazel/releases/download
    version=$(<.bazelversion)
    mkdir -p "$tools/bin"
    rm -f "$tools/bin/bazel"
    if need_conda "bazel-$version" "bazel=$version"; then
        write_conda_launcher "$tools/bazel-$version" >"$tools/bin/bazel"
        chmod +x "$tools/bin/bazel"
    elif need_download "bazel-$version-official" \
        "$release/$version/bazel-$version-linux-$(uname -m | sed s/aarch64/arm64/)"; then
        ln -s "$tools/bazel-$version-official" "$tools/bin/bazel"
    else
        die "could not get Bazel $version from conda-forge or its release page; put it on PATH"
    fi
}

# So that a plain `bazel` works afterwards, where the user has none.
offer_bazel() {
    local directory=$HOME/.local/bin
    [[ ! -w /usr/local/bin ]] || directory=/usr/local/bin
    mkdir -p "$directory"
    ln -sf "$tools/bin/bazel" "$directory/bazel"
    say "linked $directory/bazel"
}

need_bazel() {
    local had_one
    bazel_fits && return
    had_one=$(command -v bazel) || true
    PATH=$tools/bin:$PATH
    hash -r
    bazel_fits && return
    install_bazel
    hash -r
    [[ -n $had_one ]] || offer_bazel
}

# quiet_bazel COMMAND ARGUMENT...: says nothing unless it fails.
quiet_bazel() {
    local output
    output=$(bazel "$1" --noshow_progress "${@:2}" 2>&1) || {
        printf '%s\n' "$output" >&2
        die "bazel $1 failed"
    }
}
