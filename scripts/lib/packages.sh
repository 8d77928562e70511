# shellcheck shell=bash disable=SC2034,SC2154
# What each job needs from Debian and conda-forge, and how it is installed.

build_packages=(gcc g++ libc6-dev pkg-config libjansson-dev libhwloc-dev libdw-dev)
kokkos_packages=(libtrilinos-kokkos-dev)
test_packages=(
    "${build_packages[@]}" "${kokkos_packages[@]}" libcriterion-dev jq cmake make git
    libxml2-utils
    openmpi-bin libopenmpi-dev mpich libmpich-dev hipcc libamdhip64-dev rocm-device-libs libze-dev
)
fuzz_packages=("${build_packages[@]}" libcriterion-dev clang libclang-rt-dev llvm afl++ patch)
packaging_packages=(
    zsh groff-base bubblewrap environment-modules qemu-user-static python3-wheel python3-venv
)
lint_packages=(clang clang-format clang-tidy shellcheck)

need_packages() {
    local package missing=() sudo=()
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian, so nothing is installed. Its names for what is needed: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed' ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "ask an administrator for: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    say "installing${sudo[*]:+ with sudo}: ${missing[*]}"
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# unpack_debian ROOT ARCHITECTURE APT_COMMAND...: unpacks into ROOT what that command downloads, and
# lists it in a database there. The machine's own packages stay as they are.
unpack_debian() (
    local work package lists=$tools/debian-$2-lists
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    mkdir -p "$lists/partial" "$work/archives/partial" "$1/var/lib/dpkg"
    local apt=(apt-get -qq -y -oAPT::Architecture{,s}"=$2" -oAPT::Sandbox::User="$(id -un)"
        -oDir::Cache="$work" -oDir::State::Lists="$lists" -oDir::State::status=/dev/null -oDebug::NoLocking=1)
    say "unpacking into $1: ${*:4}"
    cd "$work/archives" && "${apt[@]}" update >&2 && "${apt[@]}" "${@:3}" >&2 || exit
    for package in ./*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$1" || exit
        dpkg-deb --field "$package" && printf 'Status: install ok installed\n\n'
    done >"$1/var/lib/dpkg/status"
)

# need_unpacked DIRECTORY ARCHITECTURE APT_COMMAND...: the same, once, into $tools/DIRECTORY.
need_unpacked() {
    [[ -e $tools/$1/.complete ]] || { unpack_debian "$tools/$1" "${@:2}" && touch "$tools/$1/.complete"; }
}

conda_client() { command -v micromamba || command -v mamba || command -v conda; }

# need_conda DIRECTORY SPEC...: true if $tools/DIRECTORY holds these conda-forge packages.
need_conda() {
    local prefix=$tools/$1 client
    [[ ! -e $prefix/.complete ]] || return 0
    client=$(conda_client) || return 1
    say "installing from conda-forge into $prefix: ${*:2}"
    rm -rf "$prefix"
    "$client" create -q -y -p "$prefix" -c conda-forge "${@:2}" >&2 && touch "$prefix/.complete"
}

# Debian's main archive has no CUDA. The stand-in needs only its headers, and the kernels its compiler.
need_cuda() {
    if [[ -n ${CUDA_HOME:-}${CUDA_PATH:-} || -d /usr/local/cuda ]] || command -v nvcc >/dev/null; then
        return
    elif need_conda cuda-12 'cuda-version=12.*' cuda-nvcc-impl cuda-cudart-dev cuda-cupti-dev; then
        export CUDA_HOME=$tools/cuda-12
    else
        say "no CUDA toolkit, and none from conda-forge: the CUDA tests will be skipped"
    fi
}

# need_download FILE URL: true if $tools/FILE is the program at URL.
need_download() {
    local file=$tools/$1
    [[ ! -x $file ]] || return 0
    need_packages curl ca-certificates
    say "downloading $2"
    mkdir -p "$tools"
    curl -fsSL -o "$file.part" "$2" && chmod +x "$file.part" && mv "$file.part" "$file"
}
