#!/usr/bin/env bash
# Judges runs of the tour that were kept from real Kokkos. A run's name says what it ran on, and
# cuda-4.7.99-mended had rotate and BinSort mended in Kokkos's headers.
. tests/harness/harness.sh

gpu_tests=$root/packaging/prefix/lib/devcheck/gpu_tests/gpu_tests
known=$root/packaging/prefix/share/devcheck/gpu_tests/tour/known/cuda-4.7.99.txt

unpack() {
    mkdir -p "$1"
    tar -xf "$root/tests/tour/runs/$1.tar.xz" -C "$1"
}

# judge STATUS RUN OPTION...: leaves RUN.json.
judge() {
    [[ -d $2 ]] || unpack "$2"
    expect_status "$1" "$gpu_tests" --tour --stored "$2" --json "$2.json" "${@:3}"
}

operations_with() { printf '[.findings[] | select(.rule == "%s") | .operation] | unique' "$1"; }

test_cuda_on_the_simulated_node() {
    judge 0 cuda-4.7.99-simulated
    expect_text stdout 'Kokkos 4.7.99, Cuda, on the simulated node'
    grep -Eq '^  known +3 +3  I +3  FI +rotate$' stdout || fail 'no row for rotate'
    expect_json cuda-4.7.99-simulated.json '[.verdict, .simulated, (.operations | length >= 150)]' '["clean",true,true]'
    expect_json cuda-4.7.99-simulated.json "$(operations_with foreign-memory)" \
        '["BinSort::create_permute_vector","BinSort::sort","UniqueToken, global","inclusive_scan","inclusive_scan with a joiner","rotate","rotate past the middle","shift_left","shift_right","sort","sort with a comparator","sort_by_key"]'
    expect_json cuda-4.7.99-simulated.json "$(operations_with unreported-work)" \
        '["Graph::submit","Graph::submit of a reduction","sort","sort with a comparator","sort_by_key"]'
}

test_a_real_gpu_gives_the_same_findings() {
    judge 0 cuda-4.7.99-simulated
    judge 0 cuda-4.7.99-virtual
    expect_text stdout 'on virtual GPUs'
    local defects='[.operations, (.findings[] | select(.rule != "fence-without-device"))]'
    expect_json cuda-4.7.99-virtual.json "$defects" "$(jq -c "$defects" cuda-4.7.99-simulated.json)"
}

test_an_earlier_release_has_its_own_defects() {
    judge 0 cuda-4.6.01-simulated
    expect_text stdout 'known   partition-device: partition_space'
    judge 1 cuda-4.6.01-simulated --known "$known"
    expect_text stdout 'NEW     partition_space: instance-ignored/allocation'
    expect_json cuda-4.6.01-simulated.json '[.gone[].operation] | unique' \
        '["inclusive_scan","inclusive_scan with a joiner","sort","sort with a comparator","sort_by_key"]'
}

test_hip_on_one_device() {
    judge 0 hip-4.6.01-simulated
    grep -Eq '^  known +3 +3  I +not run +rotate$' stdout || fail 'no row for rotate'
    expect_text stdout 'known   sort-on-host: sort with a comparator'
}

test_sycl_on_cpus() {
    judge 0 sycl-4.6.01-cpus
    expect_text stdout "Kokkos 4.6.01, SYCL, on this node's SYCL devices"
    expect_text stdout 'foreign memory and allocations are not judged'
    expect_text stdout 'known   sycl-one-device: any operation'
    expect_json sycl-4.6.01-cpus.json "$(operations_with field-overflow)" '["parallel_for after an instance is freed"]'
}

test_a_defect_that_has_gone_fails_until_it_is_taken_off() {
    judge 1 cuda-4.7.99-mended
    expect_json cuda-4.7.99-mended.json '[.gone[].operation] | unique' \
        '["BinSort","BinSort::create_permute_vector","BinSort::sort","rotate","rotate past the middle"]'
    grep -Eq '^  ok +3 +3 +3 +rotate$' stdout || fail 'rotate is not clean'
    grep -v -e '  rotate' -e '^binsort' "$known" >shorter
    judge 0 cuda-4.7.99-mended --known shorter
}

test_a_new_finding_fails_until_it_is_added() {
    sed '/shift_left$/s/foreign-memory,//' "$known" >list
    judge 1 cuda-4.7.99-simulated --known list
    expect_text stdout 'NEW     shift_left: foreign-memory'
    expect_text stdout 'in or after "Kokkos::shift_left_view_api_default"'
    expect_text stdout '1 new findings, 0 gone'
    grep '^unnamed' stdout >>list
    judge 0 cuda-4.7.99-simulated --known list
}

test_another_release_takes_the_nearest_list() {
    local status release nearest
    while read -r status release nearest; do
        unpack cuda-4.7.99-simulated
        sed -i "s/\"4\.7\.99\"/\"$release\"/" cuda-4.7.99-simulated/*
        judge "$status" cuda-4.7.99-simulated
        expect_text stdout "no list of known defects for this release, so the tour uses that of $nearest"
    done <<'END'
0 5.0.0 4.7.99
0 4.7.0 4.7.99
1 4.5.1 4.6.01
END
}

test_a_list_may_be_typed_freely() {
    { printf '\xef\xbb\xbf\n' && sed 's/,instance/, instance/g; s/  */\t/; s/$/  # why\r/' "$known"; } >list
    judge 0 cuda-4.7.99-simulated --known list
    iconv -t UTF-16 "$known" >list
    judge 0 cuda-4.7.99-simulated --known list
}

test_a_bad_list_is_refused() {
    printf '\nmine foreign-memry rotate\n' >list
    judge 2 cuda-4.7.99-simulated --known list
    expect_text stderr "list:2: no symptom is called 'foreign-memry'"
    echo 'mine foreign-memory' >list
    judge 2 cuda-4.7.99-simulated --known list
    expect_text stderr "list:1: symptoms and an operation must follow the defect 'mine'"
    judge 2 cuda-4.7.99-simulated --known absent
}

test_part_of_a_tour_is_no_pass() {
    unpack cuda-4.7.99-simulated
    sed -i '3000,$d' cuda-4.7.99-simulated/*.trace
    judge 3 cuda-4.7.99-simulated
    expect_text stdout 'does not hold a whole tour'
    rm cuda-4.7.99-simulated/*.trace
    judge 2 cuda-4.7.99-simulated
    expect_text stderr 'holds 0 traces'
}

test_counts_fence_sites() {
    mkdir -p kokkos/core/src/Cuda
    cat >kokkos/core/src/Cuda/Space.cpp <<'END'
void fence(const std::string &name);
void f() { printf("no fence"); impl_static_fence(
    "Kokkos::CudaUVMSpace::impl_allocate: "
    "Pre UVM Allocation"); cuda_stream_synchronize(stream, "never"); }
END
    judge 0 cuda-4.7.99-simulated --kokkos-source kokkos
    expect_json cuda-4.7.99-simulated.json .fence_sites '{"reached":1,"missed":["never"]}'
    expect_text stdout "1 of the 2 fence sites in the Cuda backend's source were reached"
}

test_without_kokkos_the_tour_is_skipped_and_no_pass() {
    cp -rL "$root/packaging/prefix" copy
    chmod -R u+w copy
    rm -f copy/lib/devcheck/gpu_tests/tour_kokkos
    expect_status 3 copy/lib/devcheck/gpu_tests/gpu_tests --tour
    expect_text stdout 'the tour was skipped'
    expect_status 3 copy/lib/devcheck/gpu_tests/gpu_tests --fuzz 1
}

test_bad_options_are_named() {
    local options problem
    while IFS='|' read -r options problem; do
        # shellcheck disable=SC2086 # several words
        expect_status 2 "$gpu_tests" $options
        expect_text stderr "$problem"
    done <<'END'
--tour --fuzz 1|--fuzz does not go with --tour
--operation rotate|--operation needs --tour
--tour --seed 1|--seed does not go with --tour
--tour --simulate cuda:2 --virtual-gpus 2|--simulate does not go with --virtual-gpus
--tour --simulate metal:2|'metal:2'
--fuzz soon|'soon'
--fuzz-with|needs a command
--tour rotate|only options, not 'rotate'
--tour --stored absent|takes a directory
--tour --kokkos /bin/true|is no tour_kokkos
END
}

run_tests
