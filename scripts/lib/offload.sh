# shellcheck shell=bash disable=SC2154
# Real SYCL and OpenMP target runtimes with four devices each, for a machine with no GPU. They are
# unpacked into the project's cache, so the system's compilers stay as they are.

# need_unpacked DIRECTORY PACKAGE...: true if $tools/DIRECTORY holds these Debian packages' files.
need_unpacked() {
    local prefix=$tools/$1 package
    [[ ! -e $prefix/.complete ]] || return 0
    command -v apt-get >/dev/null || return 1
    say "unpacking into $prefix: ${*:2}"
    rm -rf "$prefix"
    mkdir -p "$prefix/archives"
    (cd "$prefix/archives" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "${@:2}" >&2) || return 1
    for package in "$prefix"/archives/*.deb; do dpkg -x "$package" "$prefix"; done
    rm -r "$prefix/archives"
    touch "$prefix/.complete"
}

# LLVM's host plugin has four devices, and from release 19 it raises OMPT's target callbacks.
need_openmp_target() {
    need_unpacked llvm-19 libllvm19 libclang-cpp19 libclang-common-19-dev llvm-19-linker-tools \
        clang-19 clang-tools-19 libomp5-19 libomp-19-dev
}

# Intel's DPC++, which has a licence of its own, on PoCL's devices.
need_sycl() {
    need_conda dpcpp-2025.3 dpcpp_linux-64=2025.3.2 gxx_linux-64=13 &&
        need_conda pocl-7.1 pocl-cpu=7.1
}
