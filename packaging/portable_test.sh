#!/usr/bin/env bash
# Uses the archives and wheels that `./dev package` makes. With a WORD, runs only the tests that have it.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../scripts/lib/common.sh"
# shellcheck source=scripts/lib/portable.sh
. scripts/lib/portable.sh
need_packages "${packaging_packages[@]}" jq
need_bazel
# conda-forge builds for an older glibc still, so its launcher runs where Debian's would not.
need_conda hydra mpich=4.3 || die "MPICH comes from conda-forge, which needs micromamba, mamba or conda"

TEST_TMPDIR=$(mktemp -d)
trap 'rm -rf "$TEST_TMPDIR"' EXIT
TEST_TARGET=portable XML_OUTPUT_FILE=/dev/null TESTBRIDGE_TEST_ONLY=${1:-}
made=$TEST_TMPDIR/made
declare -A sysroots
for architecture in "${architectures[@]}"; do
    ./dev package --arch "$architecture" "$made" >&2
    need_toolchain "$architecture"
    sysroots[$architecture]=$sysroot
    bazel build "${portable[@]}" //gpu_tests/sim:{cuda,hip}_app >&2
    mkdir "$TEST_TMPDIR/$architecture"
    cp "$(bazel info "${portable[@]}" bazel-bin 2>/dev/null)"/gpu_tests/sim/{cuda,hip}_app "$TEST_TMPDIR/$architecture"
done

set +e
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
native=$(uname -m)

unpack() {
    mkdir 'un packed'
    tar -xf "$made"/devcheck-*-linux-"$1".tar.gz -C 'un packed' --strip-components=1
    prefix="$PWD/un packed"
}

# in_old_system COMMAND...: with the sysroot's glibc, the launcher and the tests' files, and nothing else.
in_old_system() {
    bwrap --unshare-net --proc /proc --dev /dev --ro-bind /sys /sys --tmpfs /tmp \
        --ro-bind "${sysroots[$native]}/lib64" /lib64 --symlink lib64 /lib \
        --ro-bind "$tools/hydra" "$tools/hydra" --bind "$TEST_TMPDIR" "$TEST_TMPDIR" "$@"
}

on_arm() { QEMU_LD_PREFIX=${sysroots[aarch64]} "$root/packaging/under_qemu.sh" "$@"; }

# expect_job_judged DEVCHECK ARCHITECTURE [WRAPPER]: four ranks on one GPU are found, and `bind` parts them.
expect_job_judged() {
    local vendor launch=("$tools/hydra/bin/mpiexec" -launcher fork -hosts 127.0.0.1 -iface lo -n 4)
    for vendor in cuda hip; do
        local run=("${3:-env}" "$1" run --simulate "$vendor:4" --json report.json) app=$TEST_TMPDIR/$2/${vendor}_app
        expect_status 1 "${run[@]}" -- "${launch[@]}" "$app" --kokkos-device-id=0
        expect_json report.json '[.findings[].rule, .witnessed]' '["gpu-shared",12]'
        expect_status 0 "${run[@]}" --sample 100 -- "${launch[@]}" "$1" bind -- "$app" --kokkos-device-id=0
        expect_json report.json '[.verdict, ([.nodes[].processes[].used[].uuid] | unique | length)]' '["clean",4]'
    done
}

test_the_checksums_hold() {
    expect_status 0 env -C "$made" sha256sum --check "$made"/*.sha256
    expect_equal "$(grep -c ': OK$' stdout)" 4
}

test_nothing_is_needed_but_the_oldest_glibc() {
    local archive
    for archive in "$made"/*.tar.gz; do tar -xf "$archive"; done
    find . -type f -executable -exec readelf --wide --dynamic --version-info {} + >needs
    expect_text needs 'aarch64/lib/libdevcheck.so'
    expect_no_text needs PATH
    expect_equal "$(grep NEEDED needs | grep -vE '\[(lib(c|m|dl|rt|pthread)\.so|ld-linux)' || true)" ''
    expect_equal "$({ grep -oP 'GLIBC_\K[0-9.]+' needs && echo "$oldest_glibc"; } | sort -V | tail -n 1)" "$oldest_glibc"
    expect_equal "$(grep -rlF -e "$tools" -e "$root/" devcheck-* || true)" ''
}

test_the_archive_judges_a_job_under_the_oldest_glibc() {
    unpack "$native"
    expect_status 0 in_old_system /lib64/libc.so.6
    expect_text stdout "version $oldest_glibc"
    expect_job_judged "$prefix/bin/devcheck" "$native" in_old_system
    expect_status 0 in_old_system "$prefix/bin/devcheck" conform "$prefix/lib/libdevcheck.so"
}

test_the_archive_for_aarch64_judges_a_job_under_qemu() {
    unpack aarch64
    expect_job_judged "$prefix/bin/devcheck" aarch64 on_arm
}

test_the_wheel_puts_the_same_files_into_a_new_environment() {
    unpack "$native"
    expect_status 0 /usr/bin/python3 -m venv new
    expect_status 0 new/bin/pip install --no-index --find-links "$made" devcheck
    diff -r "$prefix" new >differences || true
    expect_equal "$(grep -v '^Only in new' differences || true)" ''
    PATH=$PWD/new/bin:$PATH expect_job_judged devcheck "$native"
}

test_the_module_loads_through_a_sites_link() {
    unpack "$native"
    mkdir -p site/devcheck
    ln -s "$prefix/share/modulefiles/devcheck" site/devcheck/1
    # shellcheck disable=SC2016 # for the inner shell
    MODULEPATH=$PWD/site expect_status 0 bash -ec \
        'eval "$(modulecmd bash load devcheck)"; command -v devcheck; pkg-config --variable=checker devcheck'
    expect_text stdout "$prefix/bin/devcheck"
    expect_text stdout /lib/libdevcheck.so
}

run_tests
