#include <string.h>

#include "props/placement/launch.h"
#include "props/placement/model.h"
#include "src/conform/cases/case.h"

#define PICK(c, name, list) ((list)[dc_draw(c, name, DC_COUNT(list) - 1)])

static dc_release draw_release(dc_case *c)
{
    uint32_t count = 0;
    while (dc_release_series(count))
        count++;
    const dc_series *series =
        dc_release_series(count - 1 - dc_draw(c, "series before the newest", count - 1));
    return (dc_release){series, dc_draw(c, "first patch", 1) ? series->first : series->last, true,
                        true};
}

static const char *draw_number(dc_case *c)
{
    static const char *const plain[] = {"0", "1", "2", "3", "4", "5", "9"};
    static const char *const odd[] = {
        "-1", "",           "x",          "2x",         " 3",
        "+1", "0x1",        "1,0",        "3,1",        "2,",
        "1 ", "2147483647", "2147483648", "4294967297", "99999999999999999999"};
    return dc_draw(c, "spelling", 7) == 3 ? PICK(c, "odd number", odd) : PICK(c, "number", plain);
}

static void draw_list(dc_case *c, launch *l)
{
    static const char *const separators[] = {",", ",", ",", ",", ", ", " ", " ,", ";", ",,", "-"};
    char list[256] = "", *end = list;
    for (size_t count = 0; count == 0 || dc_draw_more(c, "another entry", count, 6); count++) {
        if (count > 0)
            end = stpcpy(end, PICK(c, "separator", separators));
        end = stpcpy(end, draw_number(c));
    }
    launch_add(l, "KOKKOS_VISIBLE_DEVICES=%s", list);
}

static void draw_ctest(dc_case *c, launch *l)
{
    static const char *const groups[] = {"gpus", "cores,gpus", "gpus,cores", "gpu", "cores,,gpus"};
    uint32_t group = dc_draw(c, "group", 2);
    launch_add(l, "CTEST_KOKKOS_DEVICE_TYPE=gpus");
    launch_add(l, "CTEST_RESOURCE_GROUP_COUNT=%s", draw_number(c));
    launch_add(l, "CTEST_RESOURCE_GROUP_%u=%s", group, PICK(c, "types", groups));
    launch_add(l, "CTEST_RESOURCE_GROUP_%u_GPUS=id:%s,slots:1", group, draw_number(c));
    launch_add(l, "SLURM_LOCALID=%u", group);
}

static void draw_setting(dc_case *c, launch *l)
{
    static const char *const ranks[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                        "MV2_COMM_WORLD_LOCAL_RANK",
                                        "MPI_LOCALRANKID",
                                        "SLURM_LOCALID",
                                        "PMI_LOCAL_RANK",
                                        "PALS_LOCAL_RANKID",
                                        "FLUX_TASK_LOCAL_ID",
                                        "OMPI_COMM_WORLD_RANK"};
    static const char *const numbers[] = {"KOKKOS_DEVICE_ID",
                                          "--kokkos-device-id",
                                          "KOKKOS_NUM_DEVICES",
                                          "KOKKOS_SKIP_DEVICE",
                                          "KOKKOS_RAND_DEVICES",
                                          "--kokkos-num-devices",
                                          "--kokkos-ndevices",
                                          "--num-devices",
                                          "--ndevices",
                                          "--device-id",
                                          "--kokkos-device",
                                          "--device",
                                          "--devices",
                                          "--kokkos-device-idx",
                                          "KOKKOS_NUM_THREADS",
                                          "--kokkos-num-threads",
                                          "--threads",
                                          "KOKKOS_DISABLE_WARNINGS",
                                          "--kokkos-tune-internals"};
    static const char *const mappers[] = {"KOKKOS_MAP_DEVICE_ID_BY", "--kokkos-map-device-id-by"};
    static const char *const mappings[] = {"mpi_rank", "random", "Random"};
    uint32_t kind = dc_draw(c, "kind of setting", 6);
    if (kind <= 3) {
        const char *name =
            kind <= 1 ? PICK(c, "rank variable", ranks) : PICK(c, "setting", numbers);
        launch_add(l, "%s=%s", name, draw_number(c));
    } else if (kind == 4) {
        const char *name = PICK(c, "mapper", mappers);
        launch_add(l, "%s=%s", name, PICK(c, "mapping", mappings));
    } else if (kind == 5) {
        draw_ctest(c, l);
    } else {
        draw_list(c, l);
    }
}

static int verdict_of(const dc_assignment *assignment)
{
    dc_outcome outcome = assignment->reasons.outcome;
    return outcome == DC_STOPS       ? MODEL_STOPS
           : outcome == DC_UNDECIDED ? MODEL_BY_CHANCE
                                     : assignment->ordinal;
}

static void check_against_model(dc_case *c, dc_release release, const launch *l, int32_t devices,
                                uint32_t pid)
{
    dc_process process = launch_process(l, pid);
    dc_assignment got = dc_assign_kokkos(release, &process, devices);
    DC_CHECK(c, verdict_of(&got) ==
                    model_ordinal((int)release.version, l->variables, l->flags, devices, pid));
    DC_CHECK(c, got.ordinal < devices && (got.ordinal >= 0) == (got.reasons.outcome == DC_DECIDED));
    DC_CHECK(c, got.reasons.count > 0);

    /* A checker that stores only what bears on placement loses nothing, if Kokkos starts. */
    if (got.reasons.list[got.reasons.count - 1].why == DC_WHY_OTHER_SETTING)
        return;
    launch judged = {0};
    for (size_t i = 0; i < l->variable_count; i++)
        if (dc_process_affects_placement(l->variables[i]))
            judged.variables[judged.variable_count++] = l->variables[i];
    for (size_t i = 0; i < l->flag_count; i++)
        if (dc_process_flag_affects_placement(l->flags[i]))
            judged.flags[judged.flag_count++] = l->flags[i];
    dc_process stored = launch_process(&judged, pid);
    dc_assignment again = dc_assign_kokkos(release, &stored, devices);
    DC_CHECK(c, verdict_of(&again) == verdict_of(&got) && again.reasons.count == got.reasons.count);
    dc_ranks ranks = dc_launcher_ranks(&process), stored_ranks = dc_launcher_ranks(&stored);
    DC_CHECK(c, ranks.source == stored_ranks.source && ranks.local_size == stored_ranks.local_size);
}

/* One node of a job whose world ranks start at `first`: an even spread, unless an id is given. */
static void check_node(dc_case *c, dc_release release, int32_t devices)
{
    uint32_t ranks = 1 + dc_draw(c, "more ranks", 11), first = dc_draw(c, "first world rank", 7);
    uint32_t stride = 1 + dc_draw(c, "other nodes in the cycle", 3);
    int32_t id = (int32_t)dc_draw(c, "device id + 1", (uint32_t)devices) - 1, loads[8] = {0};
    dc_cover(c, "more ranks than devices", ranks > (uint32_t)devices);
    for (uint32_t rank = 0; rank < ranks; rank++) {
        launch l = {0};
        launch_add(&l, "OMPI_COMM_WORLD_RANK=%u", first + rank * stride);
        launch_add(&l, "OMPI_COMM_WORLD_LOCAL_RANK=%u", rank);
        if (id != DC_NONE)
            launch_add(&l, "--kokkos-device-id=%d", id);
        dc_process process = launch_process(&l, 0);
        int32_t ordinal = dc_assign_kokkos(release, &process, devices).ordinal;
        DC_CHECK(c, ordinal >= 0 && ordinal < devices && (id == DC_NONE || ordinal == id));
        loads[ordinal]++;
    }
    for (int32_t i = 0, least = (int32_t)ranks / devices; i < devices && id == DC_NONE; i++)
        DC_CHECK(c, loads[i] == least || (loads[i] == least + 1 && ranks % (uint32_t)devices));
}

DC_PROPERTY(assign_selection, 6000)
{
    dc_release release = draw_release(c);
    int32_t devices = (int32_t)(4 + dc_draw(c, "(devices + 5) % 9", 8)) % 9;
    launch l = {0};
    for (size_t count = 0; dc_draw_more(c, "another setting", count, 5); count++)
        draw_setting(c, &l);
    uint32_t pid = dc_draw(c, "pid", 4194304);
    check_against_model(c, release, &l, devices, pid);
    if (devices > 0 && release.version >= DC_VERSION(3, 4, 0))
        check_node(c, release, devices);
}

/* A line of text for each variable or flag, under one release of each family. */
DC_PROPERTY(assign_settings, 1500)
{
    static const char *const releases[] = {"3.0", "3.3", "3.6", "3.7.00", "4.2", "5.1"};
    launch l = {0};
    for (const char *line = dc_draw_rest(c, "settings", NULL); *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        launch_add(&l, "%.*s", (int)(length % 150), line);
        line += length;
    }
    for (size_t i = 0; i < DC_COUNT(releases); i++)
        check_against_model(c, release_named(releases[i]), &l, 4, 70000);
}
