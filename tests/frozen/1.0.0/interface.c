/* Every constant, field and function of 1.0.0's headers, as clang listed them at 8708fe3. */
#include <stddef.h>

#include "ref/assign.h"
#include "ref/check.h"
#include "ref/devid.h"
#include "ref/event.h"
#include "ref/findings.h"
#include "ref/launcher.h"
#include "ref/mask.h"
#include "ref/number.h"
#include "ref/pairing.h"
#include "ref/policy.h"
#include "ref/process.h"
#include "ref/reason.h"
#include "ref/release.h"
#include "ref/request.h"
#include "ref/rules.h"
#include "ref/sample.h"
#include "ref/setting.h"
#include "ref/status.h"
#include "src/guard/guard.h"

#define CONSTANT(name, value) _Static_assert((long long)(name) == (value), #name " has changed")
#define IS(expression, type) __builtin_types_compatible_p(__typeof__(expression), type)
#define DECLARED(name, type) _Static_assert(IS(name, type), #name " has another type")
#define OF(record, field) (((record *)0)->field)
#define FIELD(record, field, type) DECLARED(OF(record, field), type)

/* Initializers without names count on the order. */
#define FIRST(record, field) _Static_assert(offsetof(record, field) == 0, #field " has moved")
#define NEXT(record, before, field)                                                                \
    _Static_assert(offsetof(record, field) - offsetof(record, before) -                            \
                           sizeof(__typeof__(OF(record, before))) <                                \
                       _Alignof(__typeof__(OF(record, field))),                                    \
                   #field " has moved")

CONSTANT(DC_OK, 0);
CONSTANT(DC_ERR_RANGE, 1);
CONSTANT(DC_ERR_SYNTAX, 2);
CONSTANT(DC_ERR_UNKNOWN, 3);
CONSTANT(DC_ERR_FULL, 4);
CONSTANT(DC_ERR_SYSTEM, 5);
CONSTANT(DC_WHY_MASK, 0);
CONSTANT(DC_WHY_OTHER_MASK, 1);
CONSTANT(DC_WHY_NAME_TAKEN, 2);
CONSTANT(DC_WHY_OVERRIDDEN, 3);
CONSTANT(DC_WHY_LIST, 4);
CONSTANT(DC_WHY_SKIP, 5);
CONSTANT(DC_WHY_DEVICE_ID, 6);
CONSTANT(DC_WHY_LOCAL_RANK, 7);
CONSTANT(DC_WHY_NO_RANK, 8);
CONSTANT(DC_WHY_NOT_BY_RANK, 9);
CONSTANT(DC_WHY_RANDOM, 10);
CONSTANT(DC_WHY_CTEST, 11);
CONSTANT(DC_WHY_GUARD, 12);
CONSTANT(DC_WHY_NEAREST, 13);
CONSTANT(DC_WHY_OWN_GPUS, 14);
CONSTANT(DC_WHY_READ_AS, 15);
CONSTANT(DC_WHY_CUT_SHORT, 16);
CONSTANT(DC_WHY_BAD_ENTRY, 17);
CONSTANT(DC_WHY_REPEAT, 18);
CONSTANT(DC_WHY_IGNORED, 19);
CONSTANT(DC_WHY_UNVERIFIED, 20);
CONSTANT(DC_WHY_MPS, 21);
CONSTANT(DC_WHY_CHANCE, 22);
CONSTANT(DC_WHY_UNREADABLE, 23);
CONSTANT(DC_WHY_CONTRADICTS, 24);
CONSTANT(DC_WHY_BEYOND, 25);
CONSTANT(DC_WHY_NO_DEVICE, 26);
CONSTANT(DC_WHY_NO_GPU, 27);
CONSTANT(DC_WHY_NAMED_TWICE, 28);
CONSTANT(DC_WHY_CROWDED, 29);
CONSTANT(DC_WHY_NO_GROUP, 30);
CONSTANT(DC_WHY_COUNT, 31);
CONSTANT(DC_DECIDED, 0);
CONSTANT(DC_UNDECIDED, 1);
CONSTANT(DC_STOPS, 2);
CONSTANT(DC_VENDOR_CUDA, 0);
CONSTANT(DC_VENDOR_HIP, 1);
CONSTANT(DC_VENDOR_LEVEL_ZERO, 2);
CONSTANT(DC_TYPE_SERIAL, 0);
CONSTANT(DC_TYPE_OPENMP, 1);
CONSTANT(DC_TYPE_CUDA, 2);
CONSTANT(DC_TYPE_HIP, 3);
CONSTANT(DC_TYPE_OPENMPTARGET, 4);
CONSTANT(DC_TYPE_HPX, 5);
CONSTANT(DC_TYPE_THREADS, 6);
CONSTANT(DC_TYPE_SYCL, 7);
CONSTANT(DC_TYPE_OPENACC, 8);
CONSTANT(DC_TYPE_COUNT, 9);
CONSTANT(DC_DIALECT_ZERO, 0);
CONSTANT(DC_DIALECT_TYPE_ONLY, 1);
CONSTANT(DC_DIALECT_NO_DEVICE, 2);
CONSTANT(DC_DIALECT_TYPE_IN_DEVICE, 3);
CONSTANT(DC_DIALECT_FULL, 4);
CONSTANT(DC_KIND_KERNEL, 0);
CONSTANT(DC_KIND_INSTANCE_FENCE, 1);
CONSTANT(DC_KIND_GLOBAL_FENCE, 2);
CONSTANT(DC_KIND_DEEP_COPY_FENCE, 3);
CONSTANT(DC_SELECTS_ON_REQUEST, 0);
CONSTANT(DC_SELECTS_ORDINAL, 1);
CONSTANT(DC_SELECTS_FROM_LIST, 2);
CONSTANT(DC_SELECTS_LIST_ONLY, 3);
CONSTANT(DC_CALL_FOR, 0);
CONSTANT(DC_CALL_REDUCE, 1);
CONSTANT(DC_CALL_SCAN, 2);
CONSTANT(DC_CALL_FENCE, 3);
CONSTANT(DC_CALL_COUNT, 4);
CONSTANT(DC_WORK_LAUNCH, 0);
CONSTANT(DC_WORK_MEMSET, 1);
CONSTANT(DC_WORK_STREAM_WAIT, 2);
CONSTANT(DC_WORK_DEVICE_WAIT, 3);
CONSTANT(DC_WORK_STREAM_GONE, 4);
CONSTANT(DC_EVENT_BEGIN, 0);
CONSTANT(DC_EVENT_END, 1);
CONSTANT(DC_EVENT_WORK, 2);
CONSTANT(DC_EVENT_PUSH_REGION, 3);
CONSTANT(DC_EVENT_POP_REGION, 4);
CONSTANT(DC_EVENT_FINALIZE, 5);
CONSTANT(DC_RULE_DEVICE_MISMATCH, 0);
CONSTANT(DC_RULE_TYPE_MISMATCH, 1);
CONSTANT(DC_RULE_STREAM_MISMATCH, 2);
CONSTANT(DC_RULE_FIELD_OVERFLOW, 3);
CONSTANT(DC_RULE_UNPAIRED_EVENT, 4);
CONSTANT(DC_RULE_DEFAULT_INSTANCE, 5);
CONSTANT(DC_RULE_FENCE_WITHOUT_DEVICE, 6);
CONSTANT(DC_RULE_KERNEL_WITHOUT_DEVICE, 7);
CONSTANT(DC_RULE_TYPE_IN_DEVICE_FIELD, 8);
CONSTANT(DC_RULE_GPU_SHARED, 9);
CONSTANT(DC_RULE_ASSIGNMENT_MISMATCH, 10);
CONSTANT(DC_RULE_ASSIGNMENT_ABORTS, 11);
CONSTANT(DC_RULE_FAR_GPU, 12);
CONSTANT(DC_RULE_STRAY_CONTEXT, 13);
CONSTANT(DC_RULE_LOCAL_RANK_UNKNOWN, 14);
CONSTANT(DC_RULE_LOCAL_RANK_CONFLICT, 15);
CONSTANT(DC_RULE_SETTING_MISREAD, 16);
CONSTANT(DC_RULE_TOOL_CRASH, 17);
CONSTANT(DC_RULE_TOOL_HANG, 18);
CONSTANT(DC_RULE_TOOL_EXPORTS, 19);
CONSTANT(DC_RULE_TOOL_LEAK, 20);
CONSTANT(DC_RULE_TOOL_RACE, 21);
CONSTANT(DC_RULE_TOOL_CHANGES_HOST, 22);
CONSTANT(DC_RULE_TOOL_MISDECODES, 23);
CONSTANT(DC_RULE_TOOL_BAD_OUTPUT, 24);
CONSTANT(DC_RULE_CHAIN_DROPS_EVENT, 25);
CONSTANT(DC_RULE_CHAIN_UNPAIRED, 26);
CONSTANT(DC_RULE_COUNT, 27);
CONSTANT(DC_WARNING, 0);
CONSTANT(DC_ERROR, 1);
CONSTANT(DC_SAMPLE_GLIBC, 0);
CONSTANT(DC_SAMPLE_MACOS, 1);
CONSTANT(DC_SAMPLE_PROB, 0);
CONSTANT(DC_SAMPLE_OLD_PROB, 1);
CONSTANT(DC_SAMPLE_SKIP, 2);
CONSTANT(DC_SAMPLE_SEED, 3);
CONSTANT(DC_SAMPLE_OLD_SEED, 4);
CONSTANT(DC_SAMPLE_FENCES, 5);
CONSTANT(DC_SAMPLE_VERBOSE, 6);
CONSTANT(DC_SAMPLE_GENERATOR, 7);
CONSTANT(DC_SAMPLE_PER_LABEL, 8);
CONSTANT(DC_SAMPLE_FIRST_CALLS, 9);
CONSTANT(DC_SAMPLE_SUMMARY, 10);
CONSTANT(DC_SAMPLE_VARIABLES, 11);
CONSTANT(DC_GUARD_OK, 0);
CONSTANT(DC_GUARD_TOO_MANY_RANKS, 1);
CONSTANT(DC_GUARD_NO_GPU, 2);
CONSTANT(DC_GUARD_BAD_SETTING, 3);
CONSTANT(DC_GUARD_HELD, 4);
CONSTANT(DC_GUARD_FAILED, 5);
CONSTANT(DC_GUARD_VERBOSE, 1);
CONSTANT(DC_GUARD_SILENT, 2);
CONSTANT(DC_GUARD_NEED_GPU, 4);
CONSTANT(DC_GUARD_SHARE, 8);
CONSTANT(DC_BELOW_TYPE, 16777215);
CONSTANT(DC_DEFAULT_INSTANCE, 1);
CONSTANT(DC_DEVICE_MAX, 127);
CONSTANT(DC_DEVICE_SHIFT, 17);
CONSTANT(DC_FIRST_DOUBT, 20);
CONSTANT(DC_FIRST_MISREADING, 15);
CONSTANT(DC_FIRST_PLACEMENT_RULE, 9);
CONSTANT(DC_FIRST_STOP, 23);
CONSTANT(DC_FIRST_TOOL_RULE, 17);
CONSTANT(DC_HOST_ONLY, -1);
CONSTANT(DC_INSTANCE_MAX, 131071);
CONSTANT(DC_LAUNCHER_COUNT, 8);
CONSTANT(DC_MASK_COUNT, 5);
CONSTANT(DC_NODE_GPUS_MAX, 256);
CONSTANT(DC_NONE, -1);
CONSTANT(DC_REASONS_MAX, 16);
CONSTANT(DC_SAMPLE_GENERATOR_WORDS, 31);
CONSTANT(DC_SAMPLE_KINDS, 3);
CONSTANT(DC_SAMPLE_MAX, 2147483647);
CONSTANT(DC_TYPE_MAX, 255);
CONSTANT(DC_TYPE_SHIFT, 24);

FIELD(dc_process, environment, const char *const *);
FIRST(dc_process, environment);
FIELD(dc_process, arguments, const char *const *);
NEXT(dc_process, environment, arguments);
FIELD(dc_process, pid, uint32_t);
NEXT(dc_process, arguments, pid);

FIELD(dc_launcher, name, const char *);
FIRST(dc_launcher, name);
FIELD(dc_launcher, kokkos_order, uint32_t);
NEXT(dc_launcher, name, kokkos_order);
FIELD(dc_launcher, kokkos_adopted, uint32_t);
NEXT(dc_launcher, kokkos_order, kokkos_adopted);
FIELD(dc_launcher, local_rank, const char *);
NEXT(dc_launcher, kokkos_adopted, local_rank);
FIELD(dc_launcher, local_size, const char *);
NEXT(dc_launcher, local_rank, local_size);
FIELD(dc_launcher, world_rank, const char *);
NEXT(dc_launcher, local_size, world_rank);
FIELD(dc_launcher, world_size, const char *);
NEXT(dc_launcher, world_rank, world_size);

FIELD(dc_ranks, launcher, const dc_launcher *);
FIRST(dc_ranks, launcher);
FIELD(dc_ranks, local_rank, int32_t);
NEXT(dc_ranks, launcher, local_rank);
FIELD(dc_ranks, local_size, int32_t);
NEXT(dc_ranks, local_rank, local_size);
FIELD(dc_ranks, world_rank, int32_t);
NEXT(dc_ranks, local_size, world_rank);
FIELD(dc_ranks, world_size, int32_t);
NEXT(dc_ranks, world_rank, world_size);
FIELD(dc_ranks, source, const char *);
NEXT(dc_ranks, world_size, source);
FIELD(dc_ranks, conflict, const char *);
NEXT(dc_ranks, source, conflict);

FIELD(dc_reason, why, dc_why);
FIRST(dc_reason, why);
FIELD(dc_reason, setting, const char *);
NEXT(dc_reason, why, setting);
FIELD(dc_reason, number, int32_t);
NEXT(dc_reason, setting, number);

FIELD(dc_reasons, outcome, dc_outcome);
FIRST(dc_reasons, outcome);
FIELD(dc_reasons, count, size_t);
NEXT(dc_reasons, outcome, count);
FIELD(dc_reasons, list, dc_reason[]);
NEXT(dc_reasons, count, list);

FIELD(dc_span, start, const char *);
FIRST(dc_span, start);
FIELD(dc_span, length, size_t);
NEXT(dc_span, start, length);

FIELD(dc_node_gpus, vendor, dc_vendor);
FIRST(dc_node_gpus, vendor);
FIELD(dc_node_gpus, count, uint32_t);
NEXT(dc_node_gpus, vendor, count);
FIELD(dc_node_gpus, uuids, const char *const *);
NEXT(dc_node_gpus, count, uuids);

FIELD(dc_visible_gpu, gpu, int32_t);
FIRST(dc_visible_gpu, gpu);
FIELD(dc_visible_gpu, tile, int32_t);
NEXT(dc_visible_gpu, gpu, tile);
FIELD(dc_visible_gpu, name, dc_span);
NEXT(dc_visible_gpu, tile, name);

FIELD(dc_visible, reasons, dc_reasons);
FIRST(dc_visible, reasons);
FIELD(dc_visible, count, uint32_t);
NEXT(dc_visible, reasons, count);
FIELD(dc_visible, gpus, dc_visible_gpu[]);
NEXT(dc_visible, count, gpus);

FIELD(dc_candidate, distance, uint32_t);
FIRST(dc_candidate, distance);
FIELD(dc_candidate, load, uint32_t);
NEXT(dc_candidate, distance, load);

FIELD(dc_devid, type, uint32_t);
FIRST(dc_devid, type);
FIELD(dc_devid, device, uint32_t);
NEXT(dc_devid, type, device);
FIELD(dc_devid, instance, uint32_t);
NEXT(dc_devid, device, instance);

FIELD(dc_devid_reading, id, dc_devid);
FIRST(dc_devid_reading, id);
FIELD(dc_devid_reading, kind, dc_devid_kind);
NEXT(dc_devid_reading, id, kind);
FIELD(dc_devid_reading, states_type, bool);
NEXT(dc_devid_reading, kind, states_type);
FIELD(dc_devid_reading, states_device, bool);
NEXT(dc_devid_reading, states_type, states_device);
FIELD(dc_devid_reading, states_instance, bool);
NEXT(dc_devid_reading, states_device, states_instance);

FIELD(dc_series, first, uint32_t);
FIRST(dc_series, first);
FIELD(dc_series, last, uint32_t);
NEXT(dc_series, first, last);
FIELD(dc_series, interface_version, uint32_t);
NEXT(dc_series, last, interface_version);
FIELD(dc_series, dialect, dc_dialect);
NEXT(dc_series, interface_version, dialect);
FIELD(dc_series, type_count, uint32_t);
NEXT(dc_series, dialect, type_count);
FIELD(dc_series, selection, dc_selection);
NEXT(dc_series, type_count, selection);
FIELD(dc_series, rank_variables, uint32_t);
NEXT(dc_series, selection, rank_variables);

FIELD(dc_release, series, const dc_series *);
FIRST(dc_release, series);
FIELD(dc_release, version, uint32_t);
NEXT(dc_release, series, version);
FIELD(dc_release, known, bool);
NEXT(dc_release, version, known);
FIELD(dc_release, exact, bool);
NEXT(dc_release, known, exact);

FIELD(dc_release_name, text, char[]);
FIRST(dc_release_name, text);

FIELD(dc_assignment, reasons, dc_reasons);
FIRST(dc_assignment, reasons);
FIELD(dc_assignment, ordinal, int32_t);
NEXT(dc_assignment, reasons, ordinal);
FIELD(dc_assignment, candidates, int32_t);
NEXT(dc_assignment, ordinal, candidates);
FIELD(dc_assignment, position, int32_t);
NEXT(dc_assignment, candidates, position);

FIELD(dc_work, kind, dc_work_kind);
FIRST(dc_work, kind);
FIELD(dc_work, type, uint32_t);
NEXT(dc_work, kind, type);
FIELD(dc_work, ordinal, uint32_t);
NEXT(dc_work, type, ordinal);
FIELD(dc_work, stream, uint64_t);
NEXT(dc_work, ordinal, stream);

FIELD(dc_event, kind, dc_event_kind);
FIRST(dc_event, kind);
FIELD(dc_event, call, dc_call);
NEXT(dc_event, kind, call);
FIELD(dc_event, devid, uint32_t);
NEXT(dc_event, call, devid);
FIELD(dc_event, label, const char *);
NEXT(dc_event, devid, label);
FIELD(dc_event, handle, uint64_t);
NEXT(dc_event, label, handle);
FIELD(dc_event, work, dc_work);
NEXT(dc_event, handle, work);

FIELD(dc_rule_info, id, const char *);
FIRST(dc_rule_info, id);
FIELD(dc_rule_info, severity, dc_severity);
NEXT(dc_rule_info, id, severity);
FIELD(dc_rule_info, fires_when, const char *);
NEXT(dc_rule_info, severity, fires_when);
FIELD(dc_rule_info, remedy, const char *);
NEXT(dc_rule_info, fires_when, remedy);

FIELD(dc_sample_generator, libc, dc_sample_libc);
FIRST(dc_sample_generator, libc);
FIELD(dc_sample_generator, oldest, uint32_t);
NEXT(dc_sample_generator, libc, oldest);
FIELD(dc_sample_generator, words, uint32_t[]);
NEXT(dc_sample_generator, oldest, words);

FIELD(dc_sample_settings, period, uint32_t);
FIRST(dc_sample_settings, period);
FIELD(dc_sample_settings, percent, double);
NEXT(dc_sample_settings, period, percent);
FIELD(dc_sample_settings, first_calls, uint32_t);
NEXT(dc_sample_settings, percent, first_calls);
FIELD(dc_sample_settings, libc, dc_sample_libc);
NEXT(dc_sample_settings, first_calls, libc);
FIELD(dc_sample_settings, seed, uint32_t);
NEXT(dc_sample_settings, libc, seed);
FIELD(dc_sample_settings, has_seed, bool);
NEXT(dc_sample_settings, seed, has_seed);
FIELD(dc_sample_settings, fences, bool);
NEXT(dc_sample_settings, has_seed, fences);
FIELD(dc_sample_settings, fences_chosen, bool);
NEXT(dc_sample_settings, fences, fences_chosen);
FIELD(dc_sample_settings, summary, bool);
NEXT(dc_sample_settings, fences_chosen, summary);
FIELD(dc_sample_settings, verbosity, uint32_t);
NEXT(dc_sample_settings, summary, verbosity);
FIELD(dc_sample_settings, problems, dc_status[]);
NEXT(dc_sample_settings, verbosity, problems);

FIELD(dc_sampler, period, uint32_t);
FIRST(dc_sampler, period);
FIELD(dc_sampler, threshold, uint32_t);
NEXT(dc_sampler, period, threshold);
FIELD(dc_sampler, first_calls, uint32_t);
NEXT(dc_sampler, threshold, first_calls);
FIELD(dc_sampler, calls, uint64_t[]);
NEXT(dc_sampler, first_calls, calls);
FIELD(dc_sampler, generator, dc_sample_generator);
NEXT(dc_sampler, calls, generator);

FIELD(dc_guard, world_rank, int);
FIRST(dc_guard, world_rank);
FIELD(dc_guard, local_rank, int);
NEXT(dc_guard, world_rank, local_rank);
FIELD(dc_guard, local_size, int);
NEXT(dc_guard, local_rank, local_size);
FIELD(dc_guard, ordinal, int);
NEXT(dc_guard, local_size, ordinal);
FIELD(dc_guard, device_count, int);
NEXT(dc_guard, ordinal, device_count);
FIELD(dc_guard, sharers, int);
NEXT(dc_guard, device_count, sharers);
FIELD(dc_guard, uuid, char[]);
NEXT(dc_guard, sharers, uuid);
FIELD(dc_guard, pci, char[]);
NEXT(dc_guard, uuid, pci);

FIELD(dc_guard_team, world_rank, int);
FIRST(dc_guard_team, world_rank);
FIELD(dc_guard_team, local_rank, int);
NEXT(dc_guard_team, world_rank, local_rank);
FIELD(dc_guard_team, local_size, int);
NEXT(dc_guard_team, local_rank, local_size);
FIELD(dc_guard_team, context, void *);
NEXT(dc_guard_team, local_size, context);
FIELD(dc_guard_team, least, bool (*)(void *, int *));
NEXT(dc_guard_team, context, least);
FIELD(dc_guard_team, broadcast, bool (*)(void *, void *, int, int));
NEXT(dc_guard_team, least, broadcast);
FIELD(dc_guard_team, gather, bool (*)(void *, const void *, int, void *));
NEXT(dc_guard_team, broadcast, gather);

DECLARED(dc_process_find, const char *(const dc_process *, const char *));
DECLARED(dc_process_value, const char *(const char *));
DECLARED(dc_process_judges_variable, bool(const char *));
DECLARED(dc_process_judges_flag, bool(const char *));
DECLARED(dc_launchers, const dc_launcher[]);
DECLARED(dc_launcher_ranks, dc_ranks(const dc_process *));
DECLARED(dc_reason_add, void(dc_reasons *, dc_why, const char *, int32_t));
DECLARED(dc_setting_trim, dc_span(const char *));
DECLARED(dc_setting_is, bool(dc_span, const char *));
DECLARED(dc_setting_switch, dc_status(const char *, bool *));
DECLARED(dc_setting_integer, dc_status(const char *, int64_t, int64_t, int64_t *));
DECLARED(dc_mask_apply, void(const dc_process *, const dc_node_gpus *, dc_visible *));
DECLARED(dc_masks, const char *const[]);
DECLARED(dc_policy_may_share, dc_status(const char *, bool *));
DECLARED(dc_policy_guard, dc_status(uint32_t, uint32_t, uint32_t, bool, uint32_t *));
DECLARED(dc_policy_nearest,
         dc_status(uint32_t, const dc_candidate *, uint32_t, uint32_t, uint32_t *));
DECLARED(dc_devid_type_name, const char *(uint32_t));
DECLARED(dc_devid_type_is_host, bool(uint32_t));
DECLARED(dc_devid_pack, bool(dc_devid, uint32_t *));
DECLARED(dc_devid_unpack, dc_devid(uint32_t));
DECLARED(dc_dialect_guess, dc_dialect(uint64_t, const char *));
DECLARED(dc_devid_lift_type, uint32_t(uint32_t, bool));
DECLARED(dc_devid_decode, dc_devid_reading(dc_dialect, uint32_t, bool));
DECLARED(dc_devid_encode, bool(dc_dialect, dc_devid_kind, dc_devid, uint32_t *));
DECLARED(dc_devid_repair, uint32_t(dc_dialect, uint32_t, bool, uint32_t));
DECLARED(dc_release_series, const dc_series *(size_t));
DECLARED(dc_release_newest, dc_release(void));
DECLARED(dc_release_parse, dc_status(const char *, dc_release *));
DECLARED(dc_release_detect, dc_release(uint64_t, const char *));
DECLARED(dc_release_spell, dc_release_name(uint32_t));
DECLARED(dc_assign_kokkos, dc_assignment(dc_release, const dc_process *, int32_t));
DECLARED(dc_assign_reads, bool(dc_release, const dc_launcher *));
DECLARED(dc_assign_device_id, dc_status(dc_release, const dc_assignment *, int32_t *));
DECLARED(dc_assign_num_devices, dc_status(dc_release, const dc_assignment *, int32_t *));
DECLARED(dc_rules, const dc_rule_info[]);
DECLARED(dc_rule_find, dc_status(const char *, dc_rule *));
DECLARED(dc_rule_needs_witness, bool(dc_rule));
DECLARED(dc_label_set, void(dc_label *, const char *));
DECLARED(dc_findings_add, bool(dc_findings *, const dc_finding *));
DECLARED(dc_check_start, void(dc_check *, dc_check_options));
DECLARED(dc_check_metadata, void(dc_check *, const char *, const char *));
DECLARED(dc_check_event, uint64_t(dc_check *, dc_thread *, const dc_event *));
DECLARED(dc_check_work, void(dc_check *, const dc_thread *, const dc_work *));
DECLARED(dc_check_push_region, void(dc_check *, dc_thread *, const char *));
DECLARED(dc_check_pop_region, void(dc_check *, dc_thread *));
DECLARED(dc_check_finalize, void(dc_check *));
DECLARED(dc_check_disinherit, void(dc_check *));
DECLARED(dc_check_repair, uint32_t(dc_check *, dc_call, uint32_t));
DECLARED(dc_number_read, dc_number(const char *));
DECLARED(dc_check_begin, uint64_t(dc_check *, dc_thread *, dc_call, const char *, uint32_t));
DECLARED(dc_check_end, bool(dc_check *, dc_thread *, dc_call, uint64_t));
DECLARED(dc_request_read, dc_request(dc_release, const dc_process *, dc_reasons *));
DECLARED(dc_sample_seed, void(dc_sample_libc, uint32_t, dc_sample_generator *));
DECLARED(dc_sample_draw, uint32_t(dc_sample_generator *));
DECLARED(dc_sample_threshold, uint32_t(double));
DECLARED(dc_sample_percent, dc_status(const char *, double *));
DECLARED(dc_sample_names, const char *const[]);
DECLARED(dc_sample_read, void(const char *const *, dc_sample_settings *));
DECLARED(dc_sample_start, void(const dc_sample_settings *, dc_sampler *));
DECLARED(dc_sample_next, bool(dc_sampler *, dc_call, uint64_t));
DECLARED(dc_guard_acquire, dc_guard_status(unsigned int, dc_guard *));
DECLARED(dc_guard_preselect, int(void));
DECLARED(dc_guard_message, const char *(void));
DECLARED(dc_guard_release, void(void));
DECLARED(dc_guard_acquire_team, dc_guard_status(const dc_guard_team *, unsigned int, dc_guard *));

/* Makes the linker find each one. */
void (*const frozen_functions[])(void) = {
    (void (*)(void))dc_process_find,
    (void (*)(void))dc_process_value,
    (void (*)(void))dc_process_judges_variable,
    (void (*)(void))dc_process_judges_flag,
    (void (*)(void))dc_launcher_ranks,
    (void (*)(void))dc_reason_add,
    (void (*)(void))dc_setting_trim,
    (void (*)(void))dc_setting_is,
    (void (*)(void))dc_setting_switch,
    (void (*)(void))dc_setting_integer,
    (void (*)(void))dc_mask_apply,
    (void (*)(void))dc_policy_may_share,
    (void (*)(void))dc_policy_guard,
    (void (*)(void))dc_policy_nearest,
    (void (*)(void))dc_devid_type_name,
    (void (*)(void))dc_devid_type_is_host,
    (void (*)(void))dc_devid_pack,
    (void (*)(void))dc_devid_unpack,
    (void (*)(void))dc_dialect_guess,
    (void (*)(void))dc_devid_lift_type,
    (void (*)(void))dc_devid_decode,
    (void (*)(void))dc_devid_encode,
    (void (*)(void))dc_devid_repair,
    (void (*)(void))dc_release_series,
    (void (*)(void))dc_release_newest,
    (void (*)(void))dc_release_parse,
    (void (*)(void))dc_release_detect,
    (void (*)(void))dc_release_spell,
    (void (*)(void))dc_assign_kokkos,
    (void (*)(void))dc_assign_reads,
    (void (*)(void))dc_assign_device_id,
    (void (*)(void))dc_assign_num_devices,
    (void (*)(void))dc_rule_find,
    (void (*)(void))dc_rule_needs_witness,
    (void (*)(void))dc_label_set,
    (void (*)(void))dc_findings_add,
    (void (*)(void))dc_check_start,
    (void (*)(void))dc_check_metadata,
    (void (*)(void))dc_check_event,
    (void (*)(void))dc_check_work,
    (void (*)(void))dc_check_push_region,
    (void (*)(void))dc_check_pop_region,
    (void (*)(void))dc_check_finalize,
    (void (*)(void))dc_check_disinherit,
    (void (*)(void))dc_check_repair,
    (void (*)(void))dc_number_read,
    (void (*)(void))dc_check_begin,
    (void (*)(void))dc_check_end,
    (void (*)(void))dc_request_read,
    (void (*)(void))dc_sample_seed,
    (void (*)(void))dc_sample_draw,
    (void (*)(void))dc_sample_threshold,
    (void (*)(void))dc_sample_percent,
    (void (*)(void))dc_sample_read,
    (void (*)(void))dc_sample_start,
    (void (*)(void))dc_sample_next,
    (void (*)(void))dc_guard_acquire,
    (void (*)(void))dc_guard_preselect,
    (void (*)(void))dc_guard_message,
    (void (*)(void))dc_guard_release,
    (void (*)(void))dc_guard_acquire_team,
};
