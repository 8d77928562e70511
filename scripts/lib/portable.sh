# shellcheck shell=bash disable=SC2034,SC2154
# The toolchain of the portable build: a gcc whose sysroot has an old glibc, the static libraries
# that the command links, and the vendors' headers. Nothing else of this machine gets in.

oldest_glibc=2.28
architectures=(x86_64 aarch64)
declare -A conda_names=([x86_64]=linux-64 [aarch64]=linux-aarch64)
declare -A debian_names=([x86_64]=amd64 [aarch64]=arm64)

# Debian 12 compiled these against a newer glibc, but they call nothing that the old one lacks.
# If one did, it would not link.
linked_packages=(libhwloc-dev libjansson-dev libdw-dev libelf-dev zlib1g-dev liblzma-dev)

# need_toolchain ARCHITECTURE: sets $toolchain, $sysroot, and $portable, the options for Bazel.
need_toolchain() {
    local conda=${conda_names[$1]} triple=$1-conda-linux-gnu emulator=''
    toolchain=$tools/portable-$1
    sysroot=$toolchain/$triple/sysroot
    grep -qs '^12\.' /etc/debian_version ||
        die "the portable build links Debian 12's libraries, so run it there or in a container of it"
    conda_client >/dev/null || die "the portable build needs micromamba, mamba or conda, for its compilers"
    need_conda "portable-$1" {gcc_impl,libstdcxx-devel}_"$conda"=14.3.0 "sysroot_$conda=$oldest_glibc"
    need_conda cuda-headers cuda-version=13.1 cuda-{cudart,crt}-dev_linux-64 cuda-cupti-dev
    need_unpacked hip-headers amd64 download libamdhip64-dev
    if [[ ! -e $toolchain/.libraries ]]; then
        unpack_debian "$sysroot" "${debian_names[$1]}" download "${linked_packages[@]}"
        cp -r "$sysroot/usr/include/$1-linux-gnu/." "$sysroot/usr/include"
        # This compiler would give every program a search path that leads to itself.
        sed -i 's/%{!static:-rpath [^}]*}//' "$toolchain/lib/gcc/$triple"/*/specs
        touch "$toolchain/.libraries"
    fi
    if [[ $1 != "$(uname -m)" ]]; then
        need_packages qemu-user-static
        emulator=qemu-$1-static
    fi
    portable=(
        --config=portable --platform_suffix="portable-$1"
        --repo_env=CC="$toolchain/bin/$triple-gcc" --repo_env=PATH="$toolchain/$triple/bin:/usr/bin:/bin"
        --repo_env=PKG_CONFIG_SYSROOT_DIR="$sysroot"
        --repo_env=PKG_CONFIG_SYSTEM_INCLUDE_PATH="$sysroot/usr/include"
        --repo_env=PKG_CONFIG_LIBDIR="$sysroot/usr/lib/$1-linux-gnu/pkgconfig"
        --repo_env=DPKG_ADMINDIR="$sysroot/var/lib/dpkg"
        --repo_env=CUDA_HOME="$tools/cuda-headers" --repo_env=ROCM_PATH="$tools/hip-headers/usr"
        --action_env=EMULATOR="$emulator" --action_env=QEMU_LD_PREFIX="$sysroot"
    )
}
