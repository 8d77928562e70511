#!/usr/bin/env bash
# Uses the install and the git repository from outside the checkout, as a user would.
# It starts Bazel, so it cannot be a Bazel test. With a WORD, runs only the tests that have it.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../scripts/lib/common.sh"
need_packages "${test_packages[@]}" "${packaging_packages[@]}"
need_bazel

TEST_TMPDIR=$(mktemp -d)
trap 'rm -rf "$TEST_TMPDIR"' EXIT
chmod 755 "$TEST_TMPDIR"
TEST_TARGET=packaging XML_OUTPUT_FILE=/dev/null TESTBRIDGE_TEST_ONLY=${1:-}
prefix="$TEST_TMPDIR/moved to/my tools"
mkdir "${prefix%/*}"
(cd "$TEST_TMPDIR" && "$OLDPWD/dev" install first)
mv "$TEST_TMPDIR/first" "$prefix"
bazel build //examples/heat >&2
cp bazel-bin/examples/heat/heat "$TEST_TMPDIR"

set +e
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
consumer=$root/packaging/consumer

# Without privileges, and without Bazel or CUDA on PATH.
as_user() {
    local drop=()
    if ((EUID == 0)); then
        drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
        chown 65534 .
    fi
    "${drop[@]}" env -i PATH=/usr/bin:/bin HOME="$PWD" TMPDIR="$PWD" "$@"
}

# expect_working PROGRAM PREFIX: each thing that the command has to find beside itself.
expect_working() {
    expect_status 0 as_user "$1" run --json run.json -- "$TEST_TMPDIR/heat" 5
    expect_json run.json '[.verdict, .events > 10]' '["clean",true]'
    if [[ -e $2/lib/devcheck/libdevcheck_virtual.so ]]; then
        expect_status 3 as_user "$1" run --virtual-gpus 2 -- cat /proc/self/maps
        expect_text stdout "$2/lib/devcheck/libdevcheck_virtual.so"
    fi
    expect_status 0 as_user "$2/lib/devcheck/gpu_tests/gpu_tests" --help
    expect_status 0 as_user "$1" conform "$2/lib/libdevcheck_sampler.so"
    expect_status 0 as_user "$1" assign --gpus 4 --ranks 4 --json -
    expect_json stdout '[.ranks[].gpu]' '[0,1,2,3]'
    expect_status 0 as_user CUDA_VISIBLE_DEVICES= ROCR_VISIBLE_DEVICES= "$1" probe device_id
    expect_equal "$(<stdout)" -1
}

test_a_moved_install_works_through_a_link() {
    ln -s "$prefix/bin/devcheck" link
    expect_working ./link "$prefix"
}

test_nothing_is_needed_but_the_base_system() {
    # lib/devcheck has a library only in a build with CUDA's headers.
    find "$prefix/lib" -maxdepth 2 -name '*.so*' -exec readelf -d {} + >dynamic
    readelf -d "$prefix"/bin/* >>dynamic
    expect_text dynamic lib/libdevcheck.so
    expect_text dynamic lib/libdevcheck_sampler.so
    expect_text dynamic libc.so
    expect_no_text dynamic PATH
    grep NEEDED dynamic | grep -vE '\[(lib(c|m|dl|pthread)\.so|ld-linux)' >stdout || true
    [[ ! -s stdout ]] || fail 'it needs other libraries'
    local licence
    for licence in hwloc jansson elfutils LGPL-3 GPL-3 zlib; do
        expect_status 0 test -s "$prefix/share/doc/devcheck/third-party/$licence.txt"
    done
}

test_the_module_has_the_commands_version() {
    expect_status 0 "$prefix/bin/devcheck" --version
    expect_text "$root/MODULE.bazel" "    version = \"$(sed -n '1s/.* //p' stdout)\","
}

test_the_archives_define_only_our_own_names() {
    expect_status 0 nm --defined-only --extern-only --just-symbols "$prefix"/lib/*.a
    expect_text stdout dc_guard_acquire
    expect_equal "$(grep -vE '^(dc_|$)|:$' stdout || true)" ''
}

test_each_header_compiles_alone_as_c_and_cxx() {
    local header
    for header in "$prefix"/include/devcheck/*.h; do
        echo "#include <devcheck/${header##*/}>" >"${header##*/}.c"
    done
    local flags=(-fsyntax-only -Wall -Wextra -Werror -I "$prefix/include")
    expect_status 0 gcc -std=c11 -pedantic "${flags[@]}" ./*.c
    expect_status 0 g++ -std=c++11 -pedantic "${flags[@]}" -x c++ ./*.c
}

test_pkg_config_serves_a_makefile() {
    cp "$consumer"/{Makefile,use.c} .
    expect_status 0 as_user PKG_CONFIG_PATH="$prefix/lib/pkgconfig" make
    expect_status 0 as_user ./use
    expect_text stdout 'Cuda device 3'
}

test_one_guard_library_serves_both_mpis_from_cxx() {
    local mpi
    for mpi in openmpi mpich; do
        expect_status 0 "mpicxx.$mpi" -x c++ "$consumer/use.c" -x none -I "$prefix/include" \
            -L "$prefix/lib" -ldevcheck_guard -ldevcheck_ref -ldl -o "$mpi"
        nm -u "$mpi" >symbols
        expect_text symbols MPI_Comm_split_type
    done
}

test_cmake_finds_the_package() {
    mkdir source
    cp "$consumer"/{CMakeLists.txt,use.c} source
    expect_status 0 as_user cmake -S source -B build -DCMAKE_PREFIX_PATH="$prefix"
    expect_status 0 as_user cmake --build build
    expect_status 0 as_user ctest --test-dir build --no-tests=error
}

test_cmake_builds_the_scenarios_for_this_nodes_runtimes() {
    expect_status 0 cmake -S "$prefix/share/devcheck/gpu_tests/scenario" -B build
    expect_status 0 cmake --build build
    local program
    for program in build/scenario_*; do
        expect_status 0 "$prefix/lib/devcheck/gpu_tests/gpu_tests" --scenarios build --simulate "${program##*_}:2"
        expect_text stdout 'the checker catches a planted device-mismatch'
    done
    expect_status 3 "$prefix/lib/devcheck/gpu_tests/gpu_tests" --scenarios . --simulate hip:2
    expect_text stdout 'HIP: not built'
}

test_the_man_page_has_every_option_and_rule() {
    local command word
    expect_status 0 groff -man -ww -Tascii -P-cbou -rLL=200n "$prefix/share/man/man1/devcheck.1"
    [[ ! -s stderr ]] || fail 'groff warns'
    for command in run report decode encode assign bind probe ps conform rules; do
        expect_text stdout "devcheck $command [OPTION...]"
        for word in $("$prefix/bin/devcheck" "$command" --help | grep -oP '^      \K--[a-z-]+'); do
            [[ $word == --usage ]] || expect_text stdout "$word"
        done
    done
    expect_text stdout 'chain-unpaired (error)'
}

# expect_completion TYPED RESULT: what a tab makes of a line, in each shell on a terminal.
expect_completion() {
    local shell
    for shell in bash zsh; do
        expect_status 0 zsh "$root/packaging/press_tab.zsh" "$shell" "$prefix" "devcheck $1"
        expect_equal "$shell: $(<stdout)" "$shell: devcheck $2"
    done
}

test_the_shells_complete_commands_options_and_values() {
    touch saved.env
    expect_completion 'conf' conform
    expect_completion 'run --stri' 'run --strict'
    expect_completion 'run --allow gpu-s' 'run --allow gpu-shared'
    expect_completion 'run --allow=far-g' 'run --allow=far-gpu'
    expect_completion 'rules stray' 'rules stray-context'
    expect_completion 'probe max' 'probe max_threads'
    expect_completion 'assign --env-file sav' 'assign --env-file saved.env'
    expect_completion 'run -- whoam' 'run -- whoami'
}

test_another_bazel_workspace_depends_on_it_by_git_url() {
    # A repository of the files as they are now, committed or not.
    git init -q origin
    (cd "$root" && git ls-files -z --cached --others --exclude-standard |
        tar -c --null --ignore-failed-read -T -) | tar -x -C origin
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@localhost commit -q --no-gpg-sign -m test

    mkdir workspace
    cp "$consumer/use.c" "$root/.bazelversion" workspace
    cp "$consumer/BUILD.example" workspace/BUILD
    cp "$consumer/tool.c" workspace
    cp -r "$root/tests/frozen/1.0.0" workspace/frozen
    mv workspace/frozen/BUILD{.example,}
    sed -e "s|@URL@|file://$PWD/origin|" -e "s|@COMMIT@|$(git -C origin rev-parse HEAD)|" \
        "$consumer/WORKSPACE.example" >workspace/WORKSPACE
    cd workspace
    trap 'bazel clean --expunge >/dev/null 2>&1' EXIT
    expect_status 0 bazel test --noshow_progress --test_output=errors --noenable_bzlmod --repository_disable_download //...
    expect_text stdout '5 tests pass'
}

test_a_package_that_is_installed_after_a_build_is_found() {
    mkdir -p dpkg rocm/include/hip
    echo before >dpkg/status
    export DPKG_ADMINDIR=$PWD/dpkg ROCM_PATH=$PWD/rocm
    local query=(env -C "$root" bazel query --output=build @devcheck_rocm//:headers)
    expect_status 0 "${query[@]}"
    expect_text stdout DC_HAVE_HIP=0

    echo '#define HIP_VERSION_MAJOR 6' >rocm/include/hip/hip_version.h
    echo after >>dpkg/status
    expect_status 0 "${query[@]}"
    expect_text stdout DC_HAVE_HIP=1
}

run_tests
