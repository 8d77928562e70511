/* Selection against what Kokkos's source and tests state, and against what real Kokkos did. */
#include <criterion/criterion.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "props/placement/launch.h"
#include "props/placement/model.h"
#include "ref/number.h"
#include "ref/request.h"
#include "tests/ref/vectors/rows.h"

static int number_in(const launch *l, const char *name, int otherwise)
{
    dc_process process = launch_process(l, 0);
    const char *text = dc_process_value(dc_process_find(&process, name));
    return text ? atoi(text) : otherwise;
}

static dc_assignment assign(dc_release release, const launch *l)
{
    dc_process process = launch_process(l, (uint32_t)number_in(l, "pid", 0));
    bool host_only = l->variable_count > 0 && !strcmp(l->variables[0], "host-only");
    return dc_assign_kokkos(release, &process, host_only ? DC_HOST_ONLY : number_in(l, "count", 8));
}

/* What Kokkos hands to the runtime, which may have no such device. */
static void spell_ordinal(const dc_assignment *got, char *text)
{
    const dc_reason *last = &got->reasons.list[got->reasons.count - 1];
    if (last->why == DC_WHY_NO_DEVICE)
        sprintf(text, "%d", last->number);
    else
        sprintf(text, got->reasons.outcome == DC_STOPS ? "stop" : "%d", got->ordinal);
}

static void spell_list(dc_release release, const char *input, char *text)
{
    for (int position = 0, length = 1; position < length; position++) {
        launch l = {0};
        launch_add_line(&l, input);
        launch_add(&l, "--kokkos-device-id=%d", position);
        dc_assignment got = assign(release, &l);
        spell_ordinal(&got, position ? stpcpy(strchr(text, '\0'), ",") : text);
        length = strcmp(text, "stop") ? got.candidates : 0;
    }
}

static void spell_request(dc_release release, const launch *l, char *text)
{
    dc_process process = launch_process(l, 0);
    dc_reasons reasons = {0};
    dc_request request = dc_request_read(release, &process, &reasons);
    const char *threads = dc_process_value(dc_process_find(&process, "KOKKOS_NUM_THREADS"));
    char words[256] = "  ", *end = words;
    if (request.id.setting)
        end += sprintf(end, " device_id=%d", request.id.value);
    if (request.count.setting)
        end +=
            sprintf(end, " num_devices=%d skip_device=%d", request.count.value, request.skip.value);
    if (threads)
        end += sprintf(end, " num_threads=%d", dc_number_read(threads).value);
    for (size_t i = 0; i < l->flag_count; i++)
        if (strncmp(l->flags[i], "--kokkos-", 9))
            end += sprintf(end, " remaining=%s", l->flags[i]);
    sprintf(text, "%s", reasons.outcome == DC_STOPS ? "stop" : words + 1);
}

static void spell_queries(dc_release release, const dc_assignment *got, char *text)
{
    int32_t id, count;
    dc_status status = dc_assign_device_id(release, got, &id);
    if (status != DC_OK)
        sprintf(text, status == DC_ERR_RANGE ? "device_id() aborts" : "no device_id()");
    else if (dc_assign_num_devices(release, got, &count) == DC_OK)
        sprintf(text, "device_id()=%d num_devices()=%d", id, count);
    else
        sprintf(text, "device_id()=%d", id);
}

/* The sheet's words for a stop and its remarks on an ordinal, in this test's terms. */
static const char *normal(const char *expected)
{
    static const char *const same[][2] = {{"abort", "stop"},
                                          {"exception", "stop"},
                                          {"error", "stop"},
                                          {"0 with warning", "0"},
                                          {"2 with warning", "2"},
                                          {"backend default (no round-robin)", "0"},
                                          {"9 (passed to the runtime unchecked)", "9"}};
    for (size_t i = 0; i < DC_COUNT(same); i++)
        if (!strcmp(expected, same[i][0]))
            return same[i][1];
    return expected;
}

static bool row_holds(const dc_row *row, dc_release release)
{
    launch l = {0};
    launch_add_line(&l, row->input);
    if (!strcmp(row->kind, "ctest-device"))
        launch_add(&l, "SLURM_LOCALID=%d", number_in(&l, "rank", 0));
    dc_assignment got = assign(release, &l);
    char text[256];
    if (!strcmp(row->kind, "visible-list"))
        spell_list(release, row->input, text);
    else if (!strcmp(row->kind, "parse"))
        spell_request(release, &l, text);
    else if (!strcmp(row->kind, "query"))
        spell_queries(release, &got, text);
    else
        spell_ordinal(&got, text);
    /* "develop" there is from before 5.1, which learnt this launcher. */
    if (strstr(row->input, "PALS_LOCAL_RANKID=2") && release.version >= DC_VERSION(5, 1, 0))
        return !strcmp(text, "2");
    return !strcmp(text, normal(row->expected));
}

Test(vectors, every_selection_row_from_upstream_holds)
{
    cr_assert_eq(dc_rows_expect(DC_ROWS_SELECTION, row_holds), 105);
}

static void expect_measured(const char *line)
{
    const char *version, *name;
    int gpus;
    json_t *row = json_loads(line, 0, NULL), *environment, *flags, *ordinal, *value;
    cr_assert_eq(json_unpack(row, "{s:s, s:i, s:o, s:o, s:o}", "kokkos", &version, "gpus", &gpus,
                             "env", &environment, "args", &flags, "ordinal", &ordinal),
                 0);
    launch l = {0};
    json_object_foreach (environment, name, value)
        launch_add(&l, "%s=%s", name, json_string_value(value));
    for (size_t i = 0; i < json_array_size(flags); i++)
        launch_add(&l, "%s", json_string_value(json_array_get(flags, i)));
    dc_process process = launch_process(&l, 0);
    dc_release release = release_named(version);
    dc_assignment got = dc_assign_kokkos(release, &process, gpus);
    int expected = json_is_null(ordinal) ? MODEL_STOPS : (int)json_integer_value(ordinal);
    cr_expect_eq(got.reasons.outcome == DC_STOPS ? MODEL_STOPS : got.ordinal, expected, "%s", line);
    cr_expect_eq(model_ordinal((int)release.version, l.variables, l.flags, gpus, 0), expected,
                 "model: %s", line);
    json_decref(row);
}

Test(vectors, every_selection_measured_on_real_kokkos_holds)
{
    FILE *file = fopen("ref/vectors/assign-measured.jsonl", "r");
    cr_assert(file);
    int count = 0;
    for (char line[1024]; fgets(line, sizeof line, file); count++)
        expect_measured(line);
    fclose(file);
    cr_assert_eq(count, 165);
}
