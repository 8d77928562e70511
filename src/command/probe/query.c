#include "src/command/probe/query.h"

#include <stdlib.h>
#include <string.h>

#include "ref/assign.h"
#include "src/base/system/cpus.h"
#include "src/base/text/escape.h"
#include "src/command/placement/explain.h"

const char *const dc_query_words[DC_QUERY_COUNT] = {"device_id", "num_devices", "num_threads",
                                                    "max_threads"};

static dc_exit read_threads(const char *name, const char *text, int32_t *answer)
{
    int64_t count;
    if (dc_setting_integer(text, 1, INT32_MAX, &count) != DC_OK) {
        dc_say("%s must be a whole number from 1, not '%s'", name, dc_shown(text).text);
        return DC_EXIT_USAGE;
    }
    *answer = (int32_t)count;
    return DC_EXIT_CLEAN;
}

/* OpenMP's own choice. OMP_NUM_THREADS lists a count for each level of nesting. */
static dc_exit default_threads(const dc_process *process, int32_t *answer)
{
    const char *setting = dc_process_value(dc_process_find(process, "OMP_NUM_THREADS"));
    if (setting && *setting) {
        char first[64];
        snprintf(first, sizeof first, "%.*s", (int)strcspn(setting, ","), setting);
        return read_threads("OMP_NUM_THREADS", first, answer);
    }
    dc_cpus cpus = dc_cpus_of_thread(0);
    *answer = (int32_t)dc_cpus_common(&cpus, &cpus);
    return DC_EXIT_CLEAN;
}

static dc_exit num_threads(const dc_process *process, int32_t *answer)
{
    static const char flag[] = "--kokkos-num-threads";
    const char *name = "KOKKOS_NUM_THREADS";
    const char *value = dc_process_value(dc_process_find(process, name));
    for (const char *const *argument = process->arguments; argument && *argument; argument++) {
        if (!strncmp(*argument, flag, strlen(flag))) {
            name = flag;
            value = (*argument)[strlen(flag)] == '=' ? dc_process_value(*argument) : "";
        }
    }
    return value ? read_threads(name, value, answer) : default_threads(process, answer);
}

/* False after a message. A build for a named backend is never one for the host alone. */
static bool count_devices(const dc_runtime *backend, int32_t *count)
{
    dc_gpus gpus;
    if (!backend) {
        dc_gpus_list(DC_GPUS_LOAD, &gpus);
        *count = gpus.count ? (int32_t)gpus.count : DC_HOST_ONLY;
        return true;
    }
    bool is_known;
    if (backend->count_devices) {
        is_known = backend->count_devices(&gpus.count, gpus.why_none);
    } else {
        dc_gpus_of(backend, DC_GPUS_LOAD, &gpus);
        is_known = gpus.runtime && !gpus.failed;
    }
    if (is_known)
        *count = (int32_t)gpus.count;
    else
        dc_say("cannot count the devices: %s", dc_shown(gpus.why_none).text);
    return is_known;
}

static dc_exit ask_of_devices(dc_query query, dc_release release, const dc_runtime *backend,
                              const dc_process *process, int32_t *answer)
{
    int32_t count;
    if (!count_devices(backend, &count))
        return DC_EXIT_UNCHECKED;
    dc_assignment made = dc_assign_kokkos(release, process, count);
    if (made.reasons.outcome != DC_DECIDED) {
        json_t *why = dc_reason_text(release, &made.reasons.list[made.reasons.count - 1]);
        dc_say("Kokkos would give no answer: %s", dc_shown(json_string_value(why)).text);
        json_decref(why);
        return made.reasons.outcome == DC_STOPS ? DC_EXIT_FOUND : DC_EXIT_UNCHECKED;
    }
    /* A release that lacks the function gets the runtime's ordinal, and the count that it chose
     * among. */
    *answer = query == DC_QUERY_DEVICE_ID ? made.ordinal : made.candidates;
    dc_status status = query == DC_QUERY_DEVICE_ID ? dc_assign_device_id(release, &made, answer)
                                                   : dc_assign_num_devices(release, &made, answer);
    if (status != DC_ERR_RANGE)
        return DC_EXIT_CLEAN;
    dc_say("Kokkos would abort: device %d is not in its visible list", made.ordinal);
    return DC_EXIT_FOUND;
}

dc_exit dc_query_answer(dc_query query, dc_release release, const dc_runtime *backend,
                        const dc_process *process, int32_t *answer)
{
    /* Kokkos hands its count to omp_set_num_threads(), so once it has started the two agree. */
    if (query == DC_QUERY_NUM_THREADS || query == DC_QUERY_MAX_THREADS)
        return num_threads(process, answer);
    return ask_of_devices(query, release, backend, process, answer);
}
