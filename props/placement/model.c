#include "props/placement/model.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define UNSET LONG_MIN
#define LIST_MAX 8192

typedef struct {
    int version;
    const char *const *environment;
    bool stopped;
    long id, count, skip, draws;
    bool random, own_id, own_count; /* "own": given by a flag that starts with --kokkos- */
} state;

static const char *get(const state *s, const char *name)
{
    for (int i = 0; s->environment[i]; i++) {
        const char *equals = strchr(s->environment[i], '=');
        if (equals && (size_t)(equals - s->environment[i]) == strlen(name) &&
            !memcmp(s->environment[i], name, strlen(name)))
            return equals + 1;
    }
    return NULL;
}

static int loose(state *s, const char *text)
{
    char *end;
    errno = 0;
    long value = strtol(text, &end, 10);
    s->stopped |= end == text || errno;
    return (int)value;
}

static int stoi(state *s, const char *text)
{
    int value = loose(s, text);
    s->stopped |= value != strtol(text, NULL, 10);
    return value;
}

static const char *digits(state *s, const char *text, size_t length)
{
    s->stopped |= length == 0;
    for (size_t i = 0; i < length; i++)
        s->stopped |= !isdigit((unsigned char)text[i]);
    return text;
}

static bool begins(const char *argument, const char *name)
{
    return strstr(argument, name) == argument;
}

static bool is_word(const char *argument, const char *name)
{
    if (!begins(argument, name))
        return false;
    unsigned char next = (unsigned char)argument[strlen(name)];
    return !isalnum(next) && next != '-' && next != '_';
}

static const char *value_after(state *s, const char *argument, const char *name)
{
    const char *rest = argument + strlen(name);
    s->stopped |= *rest != '=';
    return *rest == '=' ? rest + 1 : "";
}

static void set_mapping(state *s, const char *text)
{
    s->random = !strcmp(text, "random");
    s->stopped |= !s->random && strcmp(text, "mpi_rank");
}

static void id_flag(state *s, const char *argument)
{
    const char *names[] = {"--kokkos-device-id", "--device-id", "--kokkos-device", "--device"};
    for (int i = s->version < 30100 ? 2 : 0; i < (s->version < 40300 ? 4 : 1); i++) {
        if (s->version >= 30700 && begins(argument, names[i])) {
            s->id = loose(s, value_after(s, argument, names[i]));
            s->stopped |= s->id < 0;
            return;
        }
        if (s->version < 30700 && is_word(argument, names[i]) && (i % 2 == 0 || !s->own_id)) {
            const char *text = value_after(s, argument, names[i]);
            s->id = stoi(s, digits(s, text, strlen(text)));
            s->own_id = i % 2 == 0;
        }
    }
}

static void count_flag(state *s, const char *argument)
{
    const char *names[] = {"--kokkos-num-devices", "--num-devices", "--kokkos-ndevices",
                           "--ndevices"};
    for (int i = s->version < 30100 ? 2 : 0; i < 4 && s->version < 40300; i++) {
        if (!is_word(argument, names[i]))
            continue;
        s->stopped |= i == 1 && s->version < 30700;
        const char *text = value_after(s, argument, names[i]), *comma = strchr(text, ',');
        const char *count = digits(s, text, strcspn(text, ","));
        const char *skip = comma ? digits(s, comma + 1, strlen(comma + 1)) : NULL;
        if (i % 2 == 0 || (s->version < 30700 && !s->own_count)) {
            s->count = stoi(s, count);
            s->skip = skip ? stoi(s, skip) : s->skip;
            s->random = false;
            s->own_count = i % 2 == 0;
        }
    }
}

static void boolean(state *s, const char *text)
{
    s->stopped |= text && strcasecmp(text, "yes") && strcasecmp(text, "no") &&
                  strcasecmp(text, "true") && strcasecmp(text, "false") && strcmp(text, "0") &&
                  strcmp(text, "1");
}

static void other_flag(state *s, const char *argument)
{
    const char *old[] = {"--kokkos-threads", "--threads", "--kokkos-numa", "--numa"};
    const char *threads[] = {"--kokkos-num-threads", "--num-threads", "--kokkos-threads",
                             "--threads"};
    const char *switches[] = {"--kokkos-disable-warnings", "--kokkos-print-configuration",
                              "--kokkos-tune-internals"};
    for (int i = 0; i < 4 && s->version < 30700; i++) {
        if (is_word(argument, old[i])) {
            const char *text = value_after(s, argument, old[i]);
            stoi(s, digits(s, text, strlen(text)));
        }
    }
    for (int i = 0; i < (s->version < 40300 ? 4 : 1) && s->version >= 30700; i++)
        if (begins(argument, threads[i]) && loose(s, value_after(s, argument, threads[i])) < 1)
            s->stopped = true;
    for (int i = 0; i < 3 && s->version >= 30700; i++)
        if (begins(argument, switches[i]) && strcmp(argument, switches[i]))
            boolean(s, value_after(s, argument, switches[i]));
}

static void other_variables(state *s)
{
    const char *threads = get(s, "KOKKOS_NUM_THREADS"), *numa = get(s, "KOKKOS_NUMA");
    if (threads && loose(s, threads) < 1 && s->version >= 30700)
        s->stopped = true;
    if (numa && s->version < 30700)
        loose(s, numa);
    if (s->version >= 30700) {
        boolean(s, get(s, "KOKKOS_DISABLE_WARNINGS"));
        boolean(s, get(s, "KOKKOS_PRINT_CONFIGURATION"));
        boolean(s, get(s, "KOKKOS_TUNE_INTERNALS"));
    }
}

static void flags(state *s, const char *const *arguments)
{
    for (; *arguments; arguments++) {
        id_flag(s, *arguments);
        count_flag(s, *arguments);
        other_flag(s, *arguments);
        if (s->version >= 30700 && begins(*arguments, "--kokkos-map-device-id-by"))
            set_mapping(s, value_after(s, *arguments, "--kokkos-map-device-id-by"));
    }
}

static void variable(state *s, const char *name, long *field)
{
    if (!get(s, name))
        return;
    int value = loose(s, get(s, name));
    s->stopped |= *field != UNSET && *field != strtol(get(s, name), NULL, 10);
    *field = value;
}

static void variables(state *s)
{
    variable(s, "KOKKOS_DEVICE_ID", &s->id);
    s->stopped |= s->version >= 30700 && s->id != UNSET && s->id < 0;
    const char *count = get(s, "KOKKOS_NUM_DEVICES"), *draws = get(s, "KOKKOS_RAND_DEVICES");
    if (s->version < 40300 && (count || draws)) {
        s->stopped |= count && draws;
        variable(s, "KOKKOS_NUM_DEVICES", &s->count);
        variable(s, "KOKKOS_SKIP_DEVICE", &s->skip);
        if (draws && s->version >= 30700) {
            s->count = loose(s, draws);
            s->random = true;
        } else if (draws) {
            errno = 0;
            s->draws = (int)strtol(draws, NULL, 10);
            s->stopped |= errno == ERANGE;
        }
    }
    if (s->version >= 30700 && get(s, "KOKKOS_MAP_DEVICE_ID_BY"))
        set_mapping(s, get(s, "KOKKOS_MAP_DEVICE_ID_BY"));
}

static const char *rank_text(const state *s)
{
    const char *text = get(s, "OMPI_COMM_WORLD_LOCAL_RANK");
    if (!text)
        text = get(s, "MV2_COMM_WORLD_LOCAL_RANK");
    if (!text && s->version >= 30701)
        text = get(s, "MPI_LOCALRANKID");
    if (!text)
        text = get(s, "SLURM_LOCALID");
    if (!text && s->version >= 30701)
        text = get(s, "PMI_LOCAL_RANK");
    if (!text && s->version >= 50100)
        text = get(s, "PALS_LOCAL_RANKID");
    return text;
}

static bool under_ctest(const state *s)
{
    return s->version >= 30100 && get(s, "CTEST_KOKKOS_DEVICE_TYPE") &&
           get(s, "CTEST_RESOURCE_GROUP_COUNT");
}

static int ctest(state *s, int rank)
{
    const char *type = get(s, "CTEST_KOKKOS_DEVICE_TYPE");
    char name[200], items[1000], *rest = items, *item;
    s->stopped |= rank >= stoi(s, get(s, "CTEST_RESOURCE_GROUP_COUNT"));
    size_t length = (size_t)sprintf(name, "CTEST_RESOURCE_GROUP_%d", rank);
    const char *group = get(s, name);
    snprintf(items, sizeof items, "%s", group ? group : "");
    while ((item = strsep(&rest, ",")) && *item && strcmp(item, type)) {
    }
    s->stopped |= !group || !item || strcmp(item, type);
    snprintf(name + length, sizeof name - length, "_%s", type);
    for (char *c = name; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    const char *slots = get(s, name);
    return stoi(s, slots && begins(slots, "id:") && strchr(slots, ',') ? slots + 3 : "");
}

static long select_old(state *s, int devices)
{
    long skip = s->skip == UNSET ? 9999 : s->skip, ordinal = -1;
    s->stopped |= s->draws == 1 && (skip > 0 || (skip == 0 && s->id < 0));
    if (s->id >= 0)
        return s->id;
    if (s->draws > 0)
        return LONG_MAX;
    long count = s->version >= 30400 && s->count <= 0 ? devices : s->count;
    const char *rank = rank_text(s);
    if (rank && under_ctest(s))
        ordinal = ctest(s, stoi(s, rank));
    else if (rank && count == 0)
        s->stopped = true;
    else if (rank && count > 0)
        ordinal = (s->version < 30200 ? (int)strtol(rank, NULL, 10) : stoi(s, rank)) % count;
    else if (count >= 0)
        ordinal = 0;
    ordinal += ordinal >= skip;
    return ordinal < 0 ? 0 : ordinal;
}

static int make_list(state *s, int devices, int *list)
{
    int length = 0;
    const char *text = get(s, "KOKKOS_VISIBLE_DEVICES");
    for (char *end; text && length < LIST_MAX; text = end + (*end == ',')) {
        long value = strtol(text, &end, 10);
        if (end == text || value != (int)value)
            break;
        list[length++] = (int)value;
    }
    s->stopped |= !text && s->count > devices;
    for (int i = 0; !text && i < devices; i++)
        if (i != s->skip && (s->count == UNSET || i < s->count))
            list[length++] = i;
    return length;
}

static long select_new(state *s, int devices, unsigned pid)
{
    int list[LIST_MAX], length = make_list(s, devices, list);
    s->stopped |= length == 0 || s->id >= length;
    if (s->stopped)
        return 0;
    if (s->id != UNSET)
        return list[s->id];
    if (s->random) {
        unsigned long draw = pid % 2147483647ul, bucket = 2147483645ul / (unsigned long)length;
        while (draw != 0) {
            draw = draw * 16807 % 2147483647;
            if (draw <= bucket * (unsigned long)length)
                return list[(draw - 1) / bucket];
        }
        return LONG_MAX;
    }
    const char *text = rank_text(s);
    int rank = text ? stoi(s, text) : -1;
    if (!text || (rank < 0 && s->version >= 40000))
        return list[0];
    return under_ctest(s) ? ctest(s, rank) : list[(size_t)rank % (size_t)length];
}

int model_ordinal(int version, const char *const *environment, const char *const *arguments,
                  int devices, unsigned pid)
{
    state s = {version, environment, .id = UNSET, .count = UNSET, .skip = UNSET};
    if (version < 30700)
        flags(&s, arguments);
    variables(&s);
    other_variables(&s);
    if (version >= 30700)
        flags(&s, arguments);
    long ordinal = version < 30700 ? select_old(&s, devices) : select_new(&s, devices, pid);
    if (s.stopped || devices == 0)
        return MODEL_STOPS;
    if (ordinal == LONG_MAX)
        return MODEL_BY_CHANCE;
    return ordinal >= 0 && ordinal < devices ? (int)ordinal : MODEL_STOPS;
}
