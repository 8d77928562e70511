/* The OpenACC witness, through the profiling interface of OpenACC 2.6, chapter 5. */
#include "src/inprocess/runtime/openacc/openacc.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <sys/types.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/layered.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/runtime/source.h"

/* From acc_prof.h and openacc.h. Each start is followed by its end. */
enum {
    LAUNCH_START = 18,
    UPLOAD_START = 20,
    DOWNLOAD_START = 22,
    WAIT_START = 24,
    WAIT_END = 25
};

typedef struct {
    int event, valid_bytes, version, device_type, device, thread;
    ssize_t async;
} profile_info;

/* NVIDIA's runtime and GCC's number acc_device_not_host differently. */
static const struct {
    const char *stem, *soname;
    int not_host;
} implementations[] = {{"libacchost", "libacchost.so", 3}, {"libgomp", "libgomp.so.1", 4}};

static atomic_bool is_registered, is_watching;

/* Queues are numbered for each device apart. What a negative number means differs between
 * runtimes, so it counts as no queue. */
static uint64_t stream_of(const profile_info *info)
{
    return info->async < 0 ? 0 : (uint64_t)info->device << 32 | (uint32_t)(info->async + 1);
}

static void on_event(const profile_info *info, void *event, void *api)
{
    (void)event, (void)api;
    bool is_start = (info->event - LAUNCH_START) % 2 == 0;
    dc_layered_set_working(is_start);
    if (is_start || !is_watching)
        return;
    dc_work work = {.kind = DC_WORK_COPY,
                    .type = DC_TYPE_OPENACC,
                    .ordinal = (uint32_t)info->device,
                    .stream = stream_of(info)};
    if (info->event == LAUNCH_START + 1)
        work.kind = DC_WORK_LAUNCH;
    else if (info->event == WAIT_END)
        work.kind = work.stream ? DC_WORK_STREAM_WAIT : DC_WORK_DEVICE_WAIT;
    if (info->device < 0)
        dc_source_count_missed(DC_TYPE_OPENACC);
    else
        dc_source_report(&work);
}

static bool watch(dc_watch how_much, char why_not[DC_REASON_SIZE])
{
    for (size_t i = 0; i < DC_COUNT(implementations) && !is_registered; i++) {
        void *library = dc_loaded_open(implementations[i].stem);
        void (*add)(int, __typeof__(on_event) *, int) =
            library ? dlsym(library, "acc_prof_register") : NULL;
        for (int event = LAUNCH_START; add && event <= WAIT_END; event++)
            add(event, on_event, 0);
        is_registered = add != NULL;
    }
    is_watching = is_registered && how_much != DC_WATCH_NOTHING;
    return is_registered ||
           dc_source_refuse(why_not, "this OpenACC runtime has no profiling interface");
}

const dc_witness_calls dc_openacc_witness = {.watch = watch};

bool dc_openacc_count_devices(uint32_t *count, char why_not[DC_REASON_SIZE])
{
    for (size_t i = 0; i < DC_COUNT(implementations); i++) {
        void *library = dlopen(implementations[i].soname, RTLD_LAZY);
        int (*get_count)(int) = library ? dlsym(library, "acc_get_num_devices") : NULL;
        if (get_count) {
            *count = (uint32_t)get_count(implementations[i].not_host);
            return true;
        }
    }
    return dc_source_refuse(why_not, "no OpenACC runtime is installed");
}
