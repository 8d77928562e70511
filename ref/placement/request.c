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

/* strtol() into an int: trailing text is dropped, and so are the high bits. */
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

/* Nothing but digits, up to the end of the flag or to one of `stops`. Only a value that is used
 * must fit.
 */
static dc_asked read_strictly(const reader *r, const char *flag, const char *text,
                              const char *stops, bool used)
{
    char after = text[strspn(text, "0123456789")];
    dc_number number = dc_number_read(text);
    if (!strchr(stops, after) || !(used ? number.fits_int : number.found))
        note(r, DC_WHY_UNREADABLE, flag);
    return (dc_asked){flag, number.value};
}

static dc_asked read_id(const reader *r, const char *setting)
{
    dc_asked id = read_loosely(r, setting);
    if (id.value < 0 && !r->old)
        note(r, DC_WHY_UNREADABLE, setting);
    return id;
}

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
        note(r, DC_WHY_READ_AS, random); /* Kokkos checks the wrong variable for digits */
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

/* In the order that Kokkos tries them. */
static const struct flag {
    const char *name;
    flag_kind kind;
    uint32_t since, until;
} flags[] = {
    {"--kokkos-device-id", ID, DC_VERSION(3, 1, 0), UINT32_MAX},
    {"--device-id", ID, DC_VERSION(3, 1, 0), DC_VERSION(4, 3, 0)},
    {"--kokkos-device", ID, .until = DC_VERSION(4, 3, 0)},
    {"--device", ID, .until = DC_VERSION(4, 3, 0)},
    {"--kokkos-num-devices", COUNT, DC_VERSION(3, 1, 0), DC_VERSION(4, 3, 0)},
    {"--num-devices", COUNT, DC_VERSION(3, 1, 0), DC_VERSION(4, 3, 0)},
    {"--kokkos-ndevices", COUNT, .until = DC_VERSION(4, 3, 0)},
    {"--ndevices", COUNT, .until = DC_VERSION(4, 3, 0)},
    {"--kokkos-map-device-id-by", MAPPING, DC_VERSION(3, 7, 0), UINT32_MAX},
};

static bool is_prefixed(const char *argument)
{
    return argument && !strncmp(argument, "--kokkos-", strlen("--kokkos-"));
}

/* From 3.7, most flags also claim any longer one that starts like them, and then reject it. */
static const struct flag *find_flag(const reader *r, const char *argument)
{
    static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    for (const struct flag *flag = flags; flag < flags + DC_COUNT(flags); flag++) {
        size_t length = strlen(flag->name);
        if (r->release.version >= flag->since && r->release.version < flag->until &&
            !strncmp(argument, flag->name, length) &&
            (strspn(argument, word) == length || (!r->old && flag->kind != COUNT)))
            return flag;
    }
    return NULL;
}

/* N[,SKIP]. Without the prefix it yields to a flag with one, and from 3.7 is only checked. */
static void read_count_flag(const reader *r, const char *flag, dc_request *request)
{
    bool used = is_prefixed(flag) || (r->old && !is_prefixed(request->count.setting));
    const char *comma = strchr(flag, ',');
    dc_asked count = read_strictly(r, flag, dc_process_value(flag), ",", used);
    dc_asked skip = comma ? read_strictly(r, flag, comma + 1, "", used) : request->skip;
    if (r->old && strstr(flag, "--num-devices") == flag)
        note(r, DC_WHY_UNREADABLE, flag); /* Kokkos compares it with a misspelt name */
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
        if (is_prefixed(argument) && dc_process_judges_flag(argument))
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

/* A flag beats a variable. Up to 3.6 they must agree, before the variable is cut to an int. */
static dc_asked settle(const reader *r, dc_asked by_variable, dc_asked by_flag)
{
    if (!by_flag.setting || !by_variable.setting)
        return by_flag.setting ? by_flag : by_variable;
    if (by_variable.value != by_flag.value ||
        (r->old && !dc_number_read(dc_process_value(by_variable.setting)).fits_int))
        note(r, r->old ? DC_WHY_CONTRADICTS : DC_WHY_OVERRIDDEN, by_variable.setting);
    return by_flag;
}

/* Up to 3.6, Kokkos refuses to draw from one device, unless that is skipped: then it draws for
 * ever. */
static bool cannot_draw(const dc_request *request)
{
    bool wanted = !request->id.setting || request->id.value < 0;
    return request->random.value == 1 && (!request->skip.setting || request->skip.value > 0 ||
                                          (request->skip.value == 0 && wanted));
}

dc_request dc_request_read(dc_release release, const dc_process *process, dc_reasons *reasons)
{
    const reader r = {release, release.series->selection < DC_SELECTS_FROM_LIST, reasons};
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
