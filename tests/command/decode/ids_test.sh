#!/usr/bin/env bash
# devcheck decode and encode.
# shellcheck source=tests/harness/harness.sh
. tests/harness/harness.sh
devcheck=$root/src/cli/devcheck

# decodes FIELDS ARGUMENT...
decodes() {
    expect_status 0 "$devcheck" decode --json - "${@:2}"
    expect_json stdout '[.type, .type_code, .device, .instance, .kind]' "$1"
}

test_ids_from_public_reports() {
    decodes '["Cuda",2,0,0,"kernel"]' 33554432
    decodes '["HIP",3,0,1,"kernel"]' 50331649
    decodes '["Threads",6,0,1,"kernel"]' 100663297
    decodes '["Cuda",2,3,1,"kernel"]' ' 0X02060001 '
    expect_json stdout .devid 33947649
    decodes '["Serial",0,3,1,"kernel"]' 393217
    decodes '["HIP",3,null,1,"kernel"]' 393217 --kokkos 3.6.00
    decodes '["Serial",0,3,1,"kernel"]' 393217 --kokkos 3.6
    decodes '[null,null,null,null,"kernel"]' 0 --kokkos 3.0
    decodes '["Unknown",10,0,0,"kernel"]' 0x0a000000
    decodes '["Unknown",8,0,1,"kernel"]' 0x08000001 --kokkos 3.6.1
}

test_fences() {
    decodes '["Cuda",2,null,1,"instance-fence"]' --fence 0x02000001
    decodes '["Cuda",2,3,1,"instance-fence"]' --fence 0x02060001
    decodes '["Cuda",2,null,null,"global-fence"]' --fence 0x02000000
    decodes '["Cuda",2,null,null,"deep-copy-fence"]' --fence 0x02ffffff
    decodes '["Cuda",2,null,null,"deep-copy-fence"]' --fence 0x0103FFFF --kokkos 3.6.0
}

test_text_offers_the_other_reading() {
    expect_status 0 "$devcheck" decode 393217 0x02ffffff 0x06FE0001
    expect_text stdout '3.6.00): HIP'
    expect_text stdout 'Cuda, deep-copy fence'
    expect_text stdout 'SYCL: device -1'
}

test_bad_input_is_named_and_nothing_is_written() {
    local bad
    for bad in 4294967296 0x100000000 12abc 1.5 0x -17; do
        expect_status 2 "$devcheck" decode 1 "$bad"
        expect_text stderr "'$bad'"
        expect_equal "$(<stdout)" ''
    done
    expect_status 2 "$devcheck" decode --kokkos 2.8 1
    expect_text stderr "'2.8'"
    expect_status 0 "$devcheck" decode --kokkos 9.1 1
    expect_text stderr unknown
}

test_a_log_is_copied_with_its_ids_explained() {
    printf '%s\r\n' \
        'KokkosP: Executing parallel-for kernel on device 33947649 with unique execution identifier 33554433' \
        'KokkosP: Executing fence on device 33554432 with' 'devID=1, 0x02060001.' \
        'using device 3; 33554432 bytes at 0x7f0002060001 in 1.33554433 s; size 33554433' >log
    printf 'no end\0of line' >>log
    expect_status 0 "$devcheck" decode --json ids <log
    expect_text stdout '33947649 [Cuda, device 3, instance 1] with'
    expect_text stdout '33554432 [Cuda, global fence] with'
    expect_text stdout '=1 [Serial, device 0, instance 1], 0x02060001 [Cuda, device 3, instance 1].'
    expect_equal "$(wc -l <ids)" 4
    sed 's/ \[[^]]*\]//g' stdout | cmp - log
}

test_encode() {
    expect_equal "$("$devcheck" encode cuda 3 1)" 0x02060001
    expect_equal "$("$devcheck" encode 3 127 131071)" 0x03ffffff
    expect_equal "$("$devcheck" encode --fence HIP 0 0)" 0x03000000
    expect_status 0 "$devcheck" encode HIP 3 1 --kokkos 3.6.00 --json -
    expect_json stdout .devid 393217
    expect_text stderr 'leaves the device out'
}

test_encode_refuses_what_does_not_fit() {
    local operands named
    while IFS=: read -r operands named; do
        # shellcheck disable=SC2086 # several words
        expect_status 2 "$devcheck" encode $operands
        expect_text stderr "$named"
    done <<'END'
Cuda 128 1:'128'
Cuda 0 131072:'131072'
Cuda -1 1:'-1'
256 0 1:'256'
Cudda 0 1:'Cudda'
OpenACC 0 1 --kokkos 3.6:no OpenACC
200 0 1 --kokkos 3.6.0:200
Cuda 0:2 operands
END
}

test_hexadecimal_without_its_prefix_is_not_misread_in_silence() {
    decodes '["Serial",0,15,93921,"kernel"]' 02060001
    expect_text stderr 'write 0x02060001'
    decodes '["Cuda",2,0,1,"kernel"]' 33554433
    expect_no_text stderr hexadecimal
}

test_a_line_of_any_length_goes_through_in_pieces() {
    local filler
    for filler in 65500 65525 65530; do
        { head -c $filler /dev/zero | tr '\0' ' ' && echo 'devID 1 and 33554433'; } >log
        expect_status 0 "$devcheck" decode <log
        expect_equal "$(xargs <stdout)" 'devID 1 [Serial, device 0, instance 1] and 33554433 [Cuda, device 0, instance 1]'
    done
}

test_a_number_with_no_word_before_it_is_an_id_only_if_it_looks_like_one() {
    local ids='16777217 0x01000001 0x00000001 0x2060001 0x03fe0000 37618687'
    local others='16908289 0x01020001 0x7f000001 0x020001 0x002060001 1 37748737 33555456 33554432'
    others+=' 33554433.5 33554433.25 1.33554433'
    expect_status 0 "$devcheck" decode <<<"$others $ids"
    expect_equal "$(grep -oP '\w+(?= \[)' stdout | xargs)" "$ids"
}

run_tests
