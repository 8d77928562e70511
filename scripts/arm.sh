#!/usr/bin/env bash
# Test the reference and the loaded libraries on aarch64, under qemu-user: [BAZEL_OPTION...]
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=scripts/lib/portable.sh
. scripts/lib/portable.sh

# Scripts are left out, since they would preload aarch64 libraries into this machine's shell. So are
# tests that need its HIP runtime or its C++ compiler, and the properties of whole jobs.
tests='kind(cc_test, //tests/ref/... + //props/... + //tests/inprocess/...)
    except //tests/inprocess/runtime:real_hip_test except //tests/ref/id:alone_cpp_test except //props/run:all'

need_packages pkg-config qemu-user-static
need_bazel
need_toolchain aarch64

# Criterion needs a newer glibc than the sysroot's, so the tests run in a Debian of their own.
debian=$sysroot/debian
if [[ ! -e $debian/criterion.pc ]]; then
    unpack_debian "$debian" arm64 install --download-only --no-install-recommends libcriterion3
    unpack_debian "$debian" arm64 download libcriterion-dev
    sed 's|^prefix=|&/debian|; /private/d' "$debian"/usr/lib/*/pkgconfig/criterion.pc >"$debian/criterion.pc"
fi

mapfile -t labels < <(bazel query --noshow_progress "$tests")
bazel test "${portable[@]}" --repo_env=PKG_CONFIG_PATH="$debian" --linkopt=-Wl,--allow-shlib-undefined,-z,undefs \
    --run_under=//packaging:under_qemu --test_env=QEMU_LD_PREFIX="$debian" --test_timeout=600 \
    --skip_incompatible_explicit_targets "$@" "${labels[@]}"
