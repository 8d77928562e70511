/* The interface between Kokkos and a tool library, from 3.4 on; older releases use a subset.
 * Kokkos takes no lock around callbacks, and strings are borrowed for the length of the call. */
#ifndef DC_ABI_H
#define DC_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char name[64]; /* the last byte is never written, so bound every read */
} dc_space;

typedef struct {
    bool requires_global_fencing; /* preset to true, and read again before each callback */
    bool spare[255];
} dc_tool_settings;

typedef struct {
    void (*fence)(uint32_t devid); /* global whatever the id, and re-enters the fence callbacks */
    void (*spare[31])(void);
} dc_tool_interface;

typedef union {
    int64_t integer;
    double real;
    char text[64];
} dc_tuning_scalar;

typedef struct {
    int type, category, quantity;
    union {
        struct {
            size_t size;
            void *values;
        } set;
        struct {
            dc_tuning_scalar lower, upper, step;
            bool open_lower, open_upper;
        } range;
    } candidates;
    void *for_the_tool;
} dc_tuning_type;

typedef struct {
    size_t type_id;
    dc_tuning_scalar value;
    dc_tuning_type *type;
} dc_tuning_value;

typedef struct {
    size_t type_id;
    int maximise;
} dc_tuning_goal;

/* X(name, parameters, arguments) for each of the 34 callbacks. Structures go by value. */
/* clang-format off */
#define DC_CALLBACKS(X) \
    X(init_library, (int load_sequence, uint64_t version, uint32_t count, void *devices), \
      (load_sequence, version, count, devices)) \
    X(finalize_library, (void), ()) \
    X(request_tool_settings, (uint32_t count, dc_tool_settings *settings), (count, settings)) \
    X(provide_tool_programming_interface, (uint32_t count, dc_tool_interface interface), \
      (count, interface)) \
    X(parse_args, (int argc, char **argv), (argc, argv)) \
    X(print_help, (char *program), (program)) \
    X(declare_metadata, (const char *key, const char *value), (key, value)) \
    X(begin_parallel_for, (const char *label, uint32_t devid, uint64_t *id), (label, devid, id)) \
    X(end_parallel_for, (uint64_t id), (id)) \
    X(begin_parallel_reduce, (const char *label, uint32_t devid, uint64_t *id), \
      (label, devid, id)) \
    X(end_parallel_reduce, (uint64_t id), (id)) \
    X(begin_parallel_scan, (const char *label, uint32_t devid, uint64_t *id), (label, devid, id)) \
    X(end_parallel_scan, (uint64_t id), (id)) \
    X(begin_fence, (const char *label, uint32_t devid, uint64_t *id), (label, devid, id)) \
    X(end_fence, (uint64_t id), (id)) \
    X(push_profile_region, (const char *label), (label)) \
    X(pop_profile_region, (void), ()) \
    X(allocate_data, (dc_space space, const char *label, const void *data, uint64_t size), \
      (space, label, data, size)) \
    X(deallocate_data, (dc_space space, const char *label, const void *data, uint64_t size), \
      (space, label, data, size)) \
    X(begin_deep_copy, (dc_space to_space, const char *to_label, const void *to, \
                        dc_space from_space, const char *from_label, const void *from, \
                        uint64_t size), \
      (to_space, to_label, to, from_space, from_label, from, size)) \
    X(end_deep_copy, (void), ()) \
    X(create_profile_section, (const char *label, uint32_t *section), (label, section)) \
    X(start_profile_section, (uint32_t section), (section)) \
    X(stop_profile_section, (uint32_t section), (section)) \
    X(destroy_profile_section, (uint32_t section), (section)) \
    X(profile_event, (const char *label), (label)) \
    X(dual_view_sync, (const char *label, const void *data, bool to_device), \
      (label, data, to_device)) \
    X(dual_view_modify, (const char *label, const void *data, bool on_device), \
      (label, data, on_device)) \
    X(declare_input_type, (const char *name, size_t id, dc_tuning_type *type), (name, id, type)) \
    X(declare_output_type, (const char *name, size_t id, dc_tuning_type *type), (name, id, type)) \
    X(request_values, (size_t context, size_t input_count, const dc_tuning_value *inputs, \
                       size_t output_count, dc_tuning_value *outputs), \
      (context, input_count, inputs, output_count, outputs)) \
    X(begin_context, (size_t context), (context)) \
    X(end_context, (size_t context, dc_tuning_value goal), (context, goal)) \
    X(declare_optimization_goal, (size_t context, dc_tuning_goal goal), (context, goal))
/* clang-format on */

#define DC_DECLARE_CALLBACK(name, parameters, arguments) void kokkosp_##name parameters;
DC_CALLBACKS(DC_DECLARE_CALLBACK)

typedef void dc_begin_callback(const char *label, uint32_t devid, uint64_t *id);
typedef void dc_end_callback(uint64_t id);

#ifdef __cplusplus
}
#endif
#endif
