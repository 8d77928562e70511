#include <criterion/criterion.h>

#include "ref/verdict/evidence.h"
#include "ref/verdict/verdict.h"

Test(verdict, words_and_statuses)
{
    static const struct {
        dc_leniency leniency;
        dc_verdict_tally tally;
        dc_conclusion expected;
    } rows[] = {
        {{.strict = true}, {.unchecked[0] = true}, {DC_VERDICT_CLEAN, 0, 0, false}},
        {{.required[0] = true}, {.unchecked[0] = true}, {DC_VERDICT_UNCHECKED, 3, 3, true}},
        {{.denied[DC_RULE_LIMIT - 1] = true},
         {.unchecked[DC_RULE_LIMIT - 1] = true},
         {DC_VERDICT_UNCHECKED, 3, 3, true}},
        {{.required[1] = true}, {.unchecked[0] = true}, {DC_VERDICT_CLEAN, 0, 0, false}},
        {{.strict = false}, {.is_partial = true}, {DC_VERDICT_UNCHECKED, 3, 3, false}},
        {{.strict = false}, {.has_unmet_request = true}, {DC_VERDICT_UNCHECKED, 3, 3, true}},
        {{.strict = false}, {.warnings = 1}, {DC_VERDICT_FINDINGS, 0, 0, false}},
        {{.strict = false},
         {.warnings = 1, .is_partial = true},
         {DC_VERDICT_FINDINGS, 3, 3, false}},
        {{.strict = true}, {.warnings = 1}, {DC_VERDICT_FINDINGS, 1, 1, false}},
        {{.strict = false}, {.errors = 1, .is_partial = true}, {DC_VERDICT_FINDINGS, 1, 1, false}},
        {{.strict = false},
         {.errors = 1, .has_program_failed = true},
         {DC_VERDICT_FINDINGS, 4, 1, false}}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_conclusion got = dc_verdict_judge(&rows[i].leniency, &rows[i].tally);
        cr_expect(got.word == rows[i].expected.word && got.status == rows[i].expected.status &&
                      got.own_status == rows[i].expected.own_status &&
                      got.has_unmet_request == rows[i].expected.has_unmet_request,
                  "row %zu", i);
    }
}

Test(verdict, a_wrapper_fails_for_an_error_or_an_unmet_request_and_else_follows_its_command)
{
    static const struct {
        dc_verdict_tally tally;
        int expected;
    } rows[] = {{{.errors = 1}, 42},
                {{.errors = 1, .has_program_failed = true}, 42},
                {{.warnings = 1}, DC_NONE},
                {{.is_partial = true}, DC_NONE},
                {{.has_unmet_request = true}, 3},
                {{.has_unmet_request = true, .has_program_failed = true}, DC_NONE}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_conclusion conclusion = dc_verdict_judge(&(dc_leniency){0}, &rows[i].tally);
        cr_expect_eq(dc_verdict_wrapper_status(&conclusion, 42), rows[i].expected, "row %zu", i);
    }
}

Test(verdict, deny_makes_an_error)
{
    dc_leniency leniency = {.denied[DC_RULE_GPU_IDLE] = true};
    cr_expect_eq(dc_verdict_severity(&leniency, DC_RULE_GPU_IDLE, DC_ADVICE), DC_ERROR);
    cr_expect_eq(dc_verdict_severity(&leniency, DC_RULE_FAR_CPUS, DC_ADVICE), DC_ADVICE);
}

#define KOKKOS .has_kokkos = true, .kernels = 1
#define MODERN KOKKOS, .dialect = DC_DIALECT_FULL
#define WITNESSED .has_witness = true, .has_gpu_work = true, .witnessed_kernels = 1
#define ROW(rule, gap, coverage, ...)                                                              \
    {                                                                                              \
        DC_RULE_##rule, DC_GAP_##gap, DC_##coverage,                                               \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

Test(evidence, a_rule_is_checked_only_if_it_could_have_fired)
{
    static const struct {
        dc_rule rule;
        dc_gap gap;
        dc_coverage coverage;
        dc_evidence evidence;
    } rows[] = {
        ROW(UNPAIRED_EVENT, NO_KOKKOS, NOT_APPLICABLE, WITNESSED),
        ROW(UNPAIRED_EVENT, NO_CALLBACKS, NO_OCCASION, .has_kokkos = true),
        ROW(UNPAIRED_EVENT, NONE, CHECKED, .has_kokkos = true, .fences = 1),
        ROW(UNPAIRED_EVENT, NONE, CHECKED, KOKKOS, .has_gpu_work = true),
        ROW(DEFAULT_INSTANCE, NOT_ASKED_FOR, NOT_APPLICABLE, MODERN),
        ROW(DEFAULT_INSTANCE, NONE, CHECKED, KOKKOS, .forbids_default = true,
            .dialect = DC_DIALECT_NO_DEVICE),
        ROW(DEFAULT_INSTANCE, IDS_LACK_INSTANCE, UNSEEN, KOKKOS, .forbids_default = true,
            .dialect = DC_DIALECT_NO_DEVICE - 1),
        ROW(DEFAULT_INSTANCE, IDS_ARE_ZERO, UNSEEN, KOKKOS, .forbids_default = true),
        ROW(FIELD_OVERFLOW, IDS_ARE_ZERO, UNSEEN, KOKKOS),
        ROW(FIELD_OVERFLOW, NONE, CHECKED, KOKKOS, .dialect = DC_DIALECT_ZERO + 1),
        ROW(DEVICE_MISMATCH, IDS_ARE_ZERO, UNSEEN, KOKKOS, WITNESSED),
        ROW(DEVICE_MISMATCH, IDS_LACK_DEVICE, UNSEEN, KOKKOS, WITNESSED,
            .dialect = DC_DIALECT_FULL - 1),
        ROW(DEVICE_MISMATCH, NONE, CHECKED, MODERN, WITNESSED),
        ROW(DEVICE_MISMATCH, HOST_ONLY, NO_OCCASION, MODERN),
        ROW(DEVICE_MISMATCH, HOST_ONLY, NO_OCCASION, .has_kokkos = true, .fences = 1,
            .has_witness = true, .has_gpu_work = true),
        ROW(DEVICE_MISMATCH, HOST_ONLY, NO_OCCASION, MODERN, .has_witness = true,
            .visible_devices = 1),
        ROW(DEVICE_MISMATCH, NO_WITNESS, UNSEEN, MODERN, .visible_devices = 1),
        ROW(DEVICE_MISMATCH, NO_WITNESS, UNSEEN, MODERN, .has_gpu_work = true),
        ROW(DEVICE_MISMATCH, NO_LAUNCH_IN_KERNEL, UNSEEN, MODERN, .has_gpu_work = true,
            .has_witness = true),
        ROW(DEVICE_MISMATCH, BACKEND_UNWITNESSED, UNSEEN, MODERN, .has_unwitnessed_backend = true),
        ROW(STREAM_MISMATCH, NO_STREAM_WAIT, NO_OCCASION, MODERN, WITNESSED),
        ROW(STREAM_MISMATCH, NONE, CHECKED, MODERN, WITNESSED, .has_compared_streams = true),
        ROW(FENCE_WITHOUT_DEVICE, HOST_BACKEND, NOT_APPLICABLE, MODERN),
        ROW(FENCE_WITHOUT_DEVICE, ONLY_DEVICE_ZERO, NO_OCCASION, MODERN, WITNESSED),
        ROW(FENCE_WITHOUT_DEVICE, NONE, CHECKED, MODERN, .has_fenced_off_device_0 = true),
        ROW(FENCE_WITHOUT_DEVICE, IDS_LACK_DEVICE, UNSEEN, KOKKOS, WITNESSED,
            .dialect = DC_DIALECT_NO_DEVICE),
        ROW(FOREIGN_MEMORY, HOST_BACKEND, NOT_APPLICABLE, MODERN, .visible_devices = 2),
        ROW(FOREIGN_MEMORY, ONE_DEVICE, NOT_APPLICABLE, MODERN, WITNESSED, .visible_devices = 1),
        ROW(FOREIGN_MEMORY, MEMORY_UNWITNESSED, UNSEEN, MODERN, WITNESSED, .visible_devices = 2),
        ROW(FOREIGN_MEMORY, NO_KOKKOS, NOT_APPLICABLE, WITNESSED, .visible_devices = 2),
        ROW(FOREIGN_MEMORY, NONE, CHECKED, WITNESSED, .visible_devices = 2,
            .has_memory_witness = true),
    };
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_gap gap = dc_evidence_gap(&rows[i].evidence, rows[i].rule);
        cr_expect(gap == rows[i].gap && dc_evidence_coverage(gap) == rows[i].coverage,
                  "row %zu: %d", i, gap);
    }
}

Test(evidence, gaps_of_placement_weigh_as_they_should)
{
    static const dc_gap not_applicable[] = {DC_GAP_OTHER_COMMAND, DC_GAP_NO_GPU_SEEN,
                                            DC_GAP_ONE_RANK, DC_GAP_NO_ALLOCATION,
                                            DC_GAP_ONLY_PREDICTED};
    for (size_t i = 0; i < DC_COUNT(not_applicable); i++)
        cr_expect_eq(dc_evidence_coverage(not_applicable[i]), DC_NOT_APPLICABLE);
    cr_expect_eq(dc_evidence_coverage(DC_GAP_NO_GPU_WORK), DC_NO_OCCASION);
}

Test(evidence, a_witness_is_required_of_whatever_used_a_gpu)
{
    cr_expect_eq(dc_evidence_witness_gap(&(dc_evidence){0}), DC_GAP_NO_WITNESS);
    cr_expect_eq(dc_evidence_witness_gap(&(dc_evidence){MODERN, .has_unwitnessed_backend = true}),
                 DC_GAP_NONE);
    cr_expect_eq(
        dc_evidence_witness_gap(&(dc_evidence){WITNESSED, .has_unwitnessed_backend = true}),
        DC_GAP_BACKEND_UNWITNESSED);
    cr_expect_eq(dc_evidence_witness_gap(&(dc_evidence){.has_gpu_work = true, .has_witness = true}),
                 DC_GAP_NONE);
}

Test(evidence, backends_that_no_witness_sees)
{
    static const struct {
        uint32_t type;
        bool has_witness, is_witnessed;
        int64_t witnessed_kernels;
        bool is_unwitnessed, is_gpu;
    } rows[] = {{DC_TYPE_SERIAL, true, false, 0, false, false},
                {DC_TYPE_OPENMP, true, false, 0, false, false},
                {DC_TYPE_THREADS, true, false, 0, true, false},
                {DC_TYPE_THREADS, true, false, 1, false, false},
                {DC_TYPE_CUDA, true, true, 0, false, true},
                {DC_TYPE_CUDA, false, false, 0, false, true},
                {DC_TYPE_HIP, false, false, 0, false, true},
                {DC_TYPE_HIP, true, false, 1, true, true},
                {DC_TYPE_SYCL, false, false, 0, true, true}};
    for (size_t i = 0; i < DC_COUNT(rows); i++) {
        dc_evidence evidence = {.has_witness = rows[i].has_witness,
                                .witnessed_kernels = rows[i].witnessed_kernels};
        dc_evidence_add_backend(&evidence, rows[i].type, rows[i].is_witnessed);
        cr_expect(evidence.has_unwitnessed_backend == rows[i].is_unwitnessed &&
                      evidence.has_gpu_work == rows[i].is_gpu,
                  "row %zu", i);
        dc_evidence_add_backend(&evidence, DC_TYPE_OPENACC, false);
        cr_expect_eq(evidence.unwitnessed_backend,
                     rows[i].is_unwitnessed ? rows[i].type : DC_TYPE_OPENACC);
    }
}
