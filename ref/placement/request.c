/* Follows Kokkos's core/src/impl/Kokkos_Core.cpp and Kokkos_Command_Line_Parsing.cpp, in the
 * function and release that a step names. */
#include "ref/request.h"

#include <string.h>

#include "ref/number.h"

typedef struct {
    dc_release release;
    bool old; /* up to 3.6 */
    dc_reasons *reasons;
} reader;

static void note(const reader *r, dc_why why, const char *setting)
{
    dc_reason_add(r->reasons, why, setting, 0);
}

/* check_env_int() and check_arg_int() in 4.6.01. strtol() into an int: trailing text is dropped,
 * and so are the high bits. */
static dc_asked read_loosely(const reader *r, const char *setting)
{
    if (!setting)
        return (dc_asked){0};
    dc_number number = dc_number_read(dc_process_value(setting));
    if (!number.fits_long)
        note(r, DC_WHY_UNREADABLE, setting);
    if (*number.end || !number.fits_int)
        dc_reason_add(r->reasons, DC_WHY_READ_AS, setting, number.value);
    return (dc_asked){setting, number.value};
}

/* check_int_arg() and is_unsigned_int() in 3.6.01. Nothing but digits, up to the end of the flag or
 * to one of `stops`. Only a value that is used must fit. */
static dc_asked read_strictly(const reader *r, const char *flag, const char *text,
                              const char *stops, bool used)
{
    char after = text[strspn(text, "0123456789")];
    dc_number number = dc_number_read(text);
    if (!strchr(stops, after) || !(used ? number.fits_int : number.found))
        note(r, DC_WHY_UNREADABLE, flag);
    return (dc_asked){flag, number.value};
}

/* is_valid_device_id() in 4.6.01. */
static dc_asked read_id(const reader *r, const char *setting)
{
    dc_asked id = read_loosely(r, setting);
    if (id.value < 0 && !r->old)
        note(r, DC_WHY_UNREADABLE, setting);
    return id;
}

/* is_valid_map_device_id_by() in 4.6.01. */
static dc_asked read_mapping(const reader *r, const char *setting)
{
    bool random = !strcmp(dc_process_value(setting), "random");
    if (!random && strcmp(dc_process_value(setting), "mpi_rank"))
        note(r, DC_WHY_UNREADABLE, setting);
    return (dc_asked){setting, random};
}

/* The entry, if it is set and `heeded`. */
static const char *variable(const reader *r, const dc_process *process, const char *name,
                            bool heeded)
{
    const char *entry = dc_process_find(process, name);
    if (entry && !heeded)
        note(r, DC_WHY_IGNORED, entry);
    return heeded ? entry : NULL;
}

/* parse_environment_variables() in 3.6.01, 4.2.01 and 4.6.01. */
static dc_request read_variables(const reader *r, const dc_process *process)
{
    bool counts = r->release.series->selection != DC_SELECTS_LIST_ONLY;
    const char *count = variable(r, process, "KOKKOS_NUM_DEVICES", counts);
    const char *random = variable(r, process, "KOKKOS_RAND_DEVICES", counts);
    const char *mapping = variable(r, process, "KOKKOS_MAP_DEVICE_ID_BY", !r->old);
    variable(r, process, "KOKKOS_VISIBLE_DEVICES", !r->old);
    if (count && random)
        note(r, DC_WHY_CONTRADICTS, random);

    dc_request request = {.id = read_id(r, dc_process_find(process, "KOKKOS_DEVICE_ID"))};
    request.count = read_loosely(r, count);
    request.skip = read_loosely(r, variable(r, process, "KOKKOS_SKIP_DEVICE", count || random));
    if (random && !r->old) {
        request.count = read_loosely(r, random);
        request.random = (dc_asked){random, 1};
    } else if (random && dc_number_read(dc_process_value(random)).found) {
        request.random = read_loosely(r, random);
    } else if (random) {
        note(r, DC_WHY_READ_AS, random); /* 3.6.01 looks for digits in KOKKOS_NUM_DEVICES */
    }
    if (mapping)
        request.random = read_mapping(r, mapping);
    return request;
}

typedef enum {
    ID,
    COUNT,
    MAPPING
} flag_kind;

/* In the order of parse_command_line_arguments() in 4.2.01. */
static const struct flag {
    const char *name;
    flag_kind kind;
    dc_trait trait;
} flags[] = {
    {"--kokkos-device-id", ID, DC_TRAIT_DEVICE_ID_FLAG},
    {"--device-id", ID, DC_TRAIT_SECOND_DEVICE_FLAGS},
    {"--kokkos-device", ID, DC_TRAIT_FIRST_DEVICE_FLAGS},
    {"--device", ID, DC_TRAIT_FIRST_DEVICE_FLAGS},
    {"--kokkos-num-devices", COUNT, DC_TRAIT_SECOND_DEVICE_FLAGS},
    {"--num-devices", COUNT, DC_TRAIT_SECOND_DEVICE_FLAGS},
    {"--kokkos-ndevices", COUNT, DC_TRAIT_FIRST_DEVICE_FLAGS},
    {"--ndevices", COUNT, DC_TRAIT_FIRST_DEVICE_FLAGS},
    {"--kokkos-map-device-id-by", MAPPING, DC_TRAIT_DEVICE_LIST},
};

static bool is_prefixed(const char *argument)
{
    return argument && !strncmp(argument, "--kokkos-", strlen("--kokkos-"));
}

/* check_arg() in 3.6.01. From 3.7, check_arg_int() and check_arg_str() also claim any longer flag
 * that starts alike, and then reject it. */
static const struct flag *find_flag(const reader *r, const char *argument)
{
    for (const struct flag *flag = flags; flag < flags + DC_COUNT(flags); flag++) {
        size_t length = strlen(flag->name);
        if (dc_release_has(r->release, flag->trait) && !strncmp(argument, flag->name, length) &&
            (strspn(argument, DC_FLAG_LETTERS) == length || (!r->old && flag->kind != COUNT)))
            return flag;
    }
    return NULL;
}

/* parse_command_line_arguments() in 3.6.01 and 4.2.01: N[,SKIP]. Without the prefix it yields to a
 * flag with one, and from 3.7 is only checked. */
static void read_count_flag(const reader *r, const char *flag, dc_request *request)
{
    bool used = is_prefixed(flag) || (r->old && !is_prefixed(request->count.setting));
    const char *comma = strchr(flag, ',');
    dc_asked count = read_strictly(r, flag, dc_process_value(flag), ",", used);
    dc_asked skip = comma ? read_strictly(r, flag, comma + 1, "", used) : request->skip;
    if (r->old && strstr(flag, "--num-devices") == flag)
        note(r, DC_WHY_UNREADABLE, flag); /* 3.6.01 compares it with a misspelt name */
    if (!used) {
        note(r, DC_WHY_IGNORED, flag);
        return;
    }
    request->count = count;
    request->skip = skip;
    if (!r->old)
        request->random = (dc_asked){flag, 0};
}

static void read_flag(const reader *r, const char *argument, dc_request *request)
{
    const struct flag *flag = find_flag(r, argument);
    if (!flag) {
        if (is_prefixed(argument) && dc_process_flag_selects_gpu(argument))
            note(r, DC_WHY_IGNORED, argument);
    } else if (flag->kind == ID && r->old && !is_prefixed(argument) &&
               is_prefixed(request->id.setting)) {
        note(r, DC_WHY_OVERRIDDEN, argument);
    } else if (argument[strlen(flag->name)] != '=') {
        note(r, DC_WHY_UNREADABLE, argument);
    } else if (flag->kind == COUNT) {
        read_count_flag(r, argument, request);
    } else if (flag->kind == MAPPING) {
        request->random = read_mapping(r, argument);
    } else {
        request->id = r->old ? read_strictly(r, argument, dc_process_value(argument), "", true)
                             : read_id(r, argument);
    }
}

/* A flag beats a variable: initialize() in 4.6.01. In 3.6.01's parse_environment_variables() they
 * must agree, before the variable is cut to an int. */
static dc_asked settle(const reader *r, dc_asked by_variable, dc_asked by_flag)
{
    if (!by_flag.setting || !by_variable.setting)
        return by_flag.setting ? by_flag : by_variable;
    if (by_variable.value != by_flag.value ||
        (r->old && !dc_number_read(dc_process_value(by_variable.setting)).fits_int))
        note(r, r->old ? DC_WHY_CONTRADICTS : DC_WHY_OVERRIDDEN, by_variable.setting);
    return by_flag;
}

/* 3.6.01's parse_environment_variables() refuses to draw from one device, unless that is skipped:
 * then it draws for ever. */
static bool cannot_draw(const dc_request *request)
{
    bool wanted = !request->id.setting || request->id.value < 0;
    return request->random.value == 1 && (!request->skip.setting || request->skip.value > 0 ||
                                          (request->skip.value == 0 && wanted));
}

dc_request dc_request_read(dc_release release, const dc_process *process, dc_reasons *reasons)
{
    const reader r = {release, !dc_release_has(release, DC_TRAIT_DEVICE_LIST), reasons};
    dc_request request = read_variables(&r, process), by_flags = {0};
    for (const char *const *next = process->arguments; next && *next; next++)
        read_flag(&r, *next, &by_flags);
    request.id = settle(&r, request.id, by_flags.id);
    request.count = settle(&r, request.count, by_flags.count);
    request.skip = settle(&r, request.skip, by_flags.skip);
    request.random = settle(&r, request.random, by_flags.random);
    if (r.old && cannot_draw(&request))
        note(&r, DC_WHY_NO_GPU, request.random.setting);
    return request;
}
