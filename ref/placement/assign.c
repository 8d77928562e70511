/* Follows Kokkos's core/src/impl/Kokkos_Core.cpp, in the function and release that a step names. */
#include "ref/assign.h"

#include <stdio.h>
#include <string.h>

#include "ref/number.h"
#include "ref/placement/ctest.h"
#include "ref/placement/other_settings.h"
#include "ref/request.h"

/* Each step goes on after a stop, which dc_reason_add() makes final. */
typedef struct {
    dc_release release;
    const dc_process *process;
    int32_t device_count;
    dc_request request;
    dc_assignment result;
} selection;

static void note(selection *s, dc_why why, const char *setting, int32_t number)
{
    dc_reason_add(&s->result.reasons, why, setting, number);
}

bool dc_assign_reads(dc_release release, const dc_launcher *launcher)
{
    return dc_release_has(release, launcher->kokkos_reads);
}

/* mpi_local_rank_on_node() in 4.6.01's Kokkos_CPUDiscovery.cpp. The first variable that is set
 * counts, whatever it holds. */
static const char *rank_entry(const selection *s)
{
    const char *entry = NULL;
    uint32_t order = UINT32_MAX;
    for (size_t i = 0; i < DC_LAUNCHER_LIMIT; i++) {
        const dc_launcher *l = &dc_launchers[i];
        const char *found = dc_process_find(s->process, dc_launchers[i].local_rank);
        if (found && dc_assign_reads(s->release, l) && l->kokkos_order < order) {
            entry = found;
            order = l->kokkos_order;
        }
    }
    return entry;
}

/* get_gpu() in 3.2.00 and 4.6.01, which use std::stoi(); before, std::atoi(). */
static dc_asked read_local_rank(selection *s)
{
    const char *entry = rank_entry(s);
    dc_number rank = dc_number_read(entry ? dc_process_value(entry) : "0");
    if (!rank.fits_int && dc_release_has(s->release, DC_TRAIT_RANK_MUST_PARSE))
        note(s, DC_WHY_UNREADABLE, entry, 0);
    if (*rank.end || !rank.fits_int)
        note(s, DC_WHY_READ_AS, entry, rank.value);
    if (!entry || (rank.value < 0 && dc_release_has(s->release, DC_TRAIT_NEGATIVE_RANK_IS_NONE))) {
        note(s, DC_WHY_NO_RANK, entry, 0);
        return (dc_asked){0};
    }
    note(s, DC_WHY_LOCAL_RANK, entry, rank.value);
    return (dc_asked){entry, rank.value};
}

/* Kokkos stops looking at an empty item. */
static bool lists(const char *list, const char *item)
{
    for (;;) {
        size_t length = strcspn(list, ",");
        if (length == strlen(item) && !strncmp(list, item, length))
            return true;
        if (length == 0 || !list[length])
            return false;
        list += length + 1;
    }
}

/* CTEST_KOKKOS_DEVICE_TYPE's entry, if CTest allots devices. */
static const char *ctest_type(const selection *s)
{
    if (!dc_release_has(s->release, DC_TRAIT_CTEST_GROUPS) ||
        !dc_process_find(s->process, "CTEST_RESOURCE_GROUP_COUNT"))
        return NULL;
    return dc_process_find(s->process, "CTEST_KOKKOS_DEVICE_TYPE");
}

/* get_ctest_gpu() in 4.6.01. */
static int32_t ctest_device(selection *s, int32_t rank)
{
    const char *type = dc_process_value(ctest_type(s));
    const char *count = dc_process_find(s->process, "CTEST_RESOURCE_GROUP_COUNT");
    char name[64];
    snprintf(name, sizeof name, "CTEST_RESOURCE_GROUP_%d", rank);
    const char *group = dc_process_find(s->process, name);
    const char *slots = dc_ctest_find_group(s->process, rank, type),
               *text = dc_process_value(slots);

    dc_number groups = dc_number_read(dc_process_value(count));
    if (!groups.fits_int || rank >= groups.value)
        note(s, DC_WHY_NO_GROUP, count, rank);
    if (!group || !lists(dc_process_value(group), type) || !slots) {
        note(s, DC_WHY_NO_GROUP, group, rank);
        return 0;
    }
    dc_number id = dc_number_read(!strncmp(text, "id:", 3) && strchr(text, ',') ? text + 3 : "");
    note(s, id.fits_int ? DC_WHY_CTEST : DC_WHY_UNREADABLE, slots, id.value);
    return id.value;
}

/* get_gpu() in 3.3.01 and 3.6.01. Nothing checks the range, and a negative result means the default
 * device. */
static int64_t select_ordinal(selection *s)
{
    dc_asked id = s->request.id, count = s->request.count, skip = s->request.skip;
    if (id.setting && id.value >= 0) {
        note(s, DC_WHY_DEVICE_ID, id.setting, id.value);
        return id.value;
    }
    if (s->request.random.value > 0)
        note(s, DC_WHY_CHANCE, s->request.random.setting, 0);
    if (s->result.reasons.outcome != DC_DECIDED)
        return 0;
    bool on_request = s->release.series->selection == DC_SELECTS_ON_REQUEST;
    if (count.setting && count.value >= (on_request ? 0 : 1)) {
        s->result.candidates = count.value;
        note(s, DC_WHY_LIST, count.setting, count.value);
    } else if (on_request && !(ctest_type(s) && rank_entry(s))) {
        note(s, DC_WHY_NOT_BY_RANK, NULL, 0);
        return 0;
    }
    dc_asked rank = read_local_rank(s);
    int64_t ordinal = 0;
    if (rank.setting && ctest_type(s))
        ordinal = ctest_device(s, rank.value);
    else if (rank.setting && s->result.candidates == 0)
        note(s, DC_WHY_NO_GPU, count.setting, 0); /* Kokkos divides by it */
    else if (rank.setting)
        ordinal = rank.value % s->result.candidates;
    if (skip.setting && ordinal >= skip.value) {
        note(s, DC_WHY_SKIP, skip.setting, skip.value);
        ordinal++;
    }
    return ordinal < 0 ? 0 : ordinal;
}

/* The list that 3.7 and later choose from, read as a stream so that it may be of any length. */
typedef struct {
    const char *text; /* what is left of KOKKOS_VISIBLE_DEVICES; NULL for next to end - 1 */
    int32_t next, end, skip;
} device_list;

static bool take(device_list *list, int32_t *ordinal)
{
    if (!list->text) {
        list->next += list->next == list->skip;
        *ordinal = list->next;
        list->next += *ordinal < list->end;
        return *ordinal < list->end;
    }
    dc_number number = dc_number_read(list->text);
    if (!number.fits_int)
        return false;
    *ordinal = number.value;
    list->text = number.end + (*number.end == ',' && !strchr(DC_BLANKS, number.end[-1]));
    return true;
}

/* get_visible_devices() in 4.2.01 and 4.6.01. */
static device_list open_list(selection *s)
{
    const char *entry = dc_process_find(s->process, "KOKKOS_VISIBLE_DEVICES");
    dc_asked count = s->request.count, skip = s->request.skip;
    device_list list = {dc_process_value(entry), 0, s->device_count, DC_NONE};
    if (count.setting && entry) {
        note(s, DC_WHY_OVERRIDDEN, count.setting, 0);
    } else if (count.setting && count.value > s->device_count) {
        note(s, DC_WHY_BEYOND, count.setting, s->device_count);
    } else if (count.setting) {
        list.end = count.value;
        if (skip.setting) {
            list.skip = skip.value;
            note(s, DC_WHY_SKIP, skip.setting, skip.value);
        }
    }

    device_list rest = list;
    int32_t length = 0, ordinal;
    for (bool sound = true; take(&rest, &ordinal); length++) {
        if (sound && (ordinal < 0 || ordinal >= s->device_count)) {
            note(s, DC_WHY_BAD_ENTRY, entry, ordinal);
            sound = false;
        }
    }
    if (entry && rest.text[strspn(rest.text, DC_BLANKS ",")])
        note(s, DC_WHY_CUT_SHORT, entry, length);
    if (entry || count.setting)
        note(s, length ? DC_WHY_LIST : DC_WHY_NO_GPU, entry ? entry : count.setting, length);
    s->result.candidates = length;
    return list;
}

/* get_gpu() in 4.6.01, with libstdc++: a uniform_int_distribution over a minstd_rand0 that is
 * seeded with the process id. */
static int32_t draw_position(selection *s)
{
    const uint64_t modulus = INT32_MAX, length = (uint64_t)s->result.candidates;
    uint64_t state = s->process->pid % modulus, width = (modulus - 2) / length;
    if (state == 0) {
        note(s, DC_WHY_CHANCE, s->request.random.setting, 0);
        return 0;
    }
    do
        state = state * 16807 % modulus;
    while ((state - 1) / width >= length);
    int32_t position = (int32_t)((state - 1) / width);
    note(s, DC_WHY_RANDOM, s->request.random.setting, position);
    return position;
}

static int32_t entry_at(device_list list, int32_t position)
{
    int32_t ordinal = 0;
    while (take(&list, &ordinal) && position > 0)
        position--;
    return ordinal;
}

/* get_gpu() in 3.7.02 and 4.6.01. */
static int32_t choose_from(selection *s, device_list list)
{
    dc_asked id = s->request.id;
    if (id.setting) {
        note(s, DC_WHY_DEVICE_ID, id.setting, id.value);
        if (id.value >= s->result.candidates)
            note(s, DC_WHY_BEYOND, id.setting, s->result.candidates);
        return entry_at(list, id.value);
    }
    if (s->request.random.value)
        return entry_at(list, draw_position(s));
    dc_asked rank = read_local_rank(s);
    if (rank.setting && ctest_type(s))
        return ctest_device(s, rank.value);
    if (ctest_type(s))
        note(s, DC_WHY_IGNORED, ctest_type(s), 0);
    /* In 3.7 a negative rank is converted to a size_t. */
    return entry_at(list, (int32_t)((uint64_t)rank.value % (uint64_t)s->result.candidates));
}

/* From 3.7. */
static int64_t select_from_list(selection *s)
{
    device_list list = open_list(s);
    if (s->result.candidates == 0)
        return 0;
    int32_t chosen = choose_from(s, list), ordinal;
    for (int32_t position = 0; take(&list, &ordinal); position++) {
        if (ordinal == chosen) {
            s->result.position = position;
            break;
        }
    }
    return chosen;
}

dc_assignment dc_assign_kokkos(dc_release release, const dc_process *process, int32_t device_count)
{
    selection s = {release, process, device_count,
                   .result = {.ordinal = DC_NONE, device_count, DC_NONE}};
    s.request = dc_request_read(release, process, &s.result.reasons);
    dc_other_settings_check(release, process, &s.result.reasons);
    if (device_count == DC_HOST_ONLY)
        return s.result;
    if (device_count == 0)
        note(&s, DC_WHY_NO_GPU, NULL, 0);
    int64_t ordinal = release.series->selection < DC_SELECTS_FROM_LIST ? select_ordinal(&s)
                                                                       : select_from_list(&s);
    if (s.result.reasons.outcome == DC_DECIDED && (ordinal < 0 || ordinal >= device_count))
        note(&s, DC_WHY_NO_DEVICE, NULL, (int32_t)ordinal);
    if (s.result.reasons.outcome == DC_DECIDED)
        s.result.ordinal = (int32_t)ordinal;
    else
        s.result.position = DC_NONE;
    return s.result;
}

/* device_id() in 4.2.01 and 4.6.01. */
dc_status dc_assign_device_id(dc_release release, const dc_assignment *assignment, int32_t *out)
{
    if (!dc_release_has(release, DC_TRAIT_DEVICE_ID_QUERY) ||
        assignment->reasons.outcome != DC_DECIDED)
        return DC_ERR_UNKNOWN;
    bool by_position = release.series->selection == DC_SELECTS_LIST_ONLY;
    int32_t answer = by_position ? assignment->position : assignment->ordinal;
    if (answer == DC_NONE && assignment->candidates != DC_NONE)
        return DC_ERR_RANGE;
    *out = answer;
    return DC_OK;
}

/* num_devices() in 4.6.01. */
dc_status dc_assign_num_devices(dc_release release, const dc_assignment *assignment, int32_t *out)
{
    if (!dc_release_has(release, DC_TRAIT_NUM_DEVICES_QUERY) ||
        assignment->reasons.outcome == DC_STOPS)
        return DC_ERR_UNKNOWN;
    *out = assignment->candidates;
    return DC_OK;
}
