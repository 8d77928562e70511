# shellcheck shell=bash disable=SC2154
# Real SYCL and OpenMP target runtimes with four devices each, for a machine with no GPU. They are
# unpacked into the project's cache, so the system's compilers stay as they are.

# LLVM's host plugin has four devices, and from release 19 it raises OMPT's target callbacks.
need_openmp_target() {
    command -v apt-get >/dev/null || return 1
    need_unpacked llvm-19 "$(dpkg --print-architecture)" download libllvm19 libclang-cpp19 \
        libclang-common-19-dev llvm-19-linker-tools clang-19 clang-tools-19 libomp5-19 libomp-19-dev
}

# Intel's DPC++, which has a licence of its own, on PoCL's devices.
need_sycl() {
    need_conda dpcpp-2025.3 dpcpp_linux-64=2025.3.2 gxx_linux-64=13 &&
        need_conda pocl-7.1 pocl-cpu=7.1
}
