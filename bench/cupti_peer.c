/* A Kokkos tool that uses CUPTI in the plainest way, to compare devcheck with.
 *
 * With GPU_TIMES=FILE it records every kernel, and writes "CALLS<tab>NANOSECONDS<tab>LABEL" for
 * each label: the truth for the sampler's estimates, with which it shares no code. For one thread.
 * Without, it only has CUPTI call an empty function at each launch. */
#include <cupti.h>
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/inprocess/runtime/cuda/cupti_library.h"
#include "src/tool/abi.h"

#define LABELS_MAX 4096
#define CALLS_MAX (1 << 26)
#define BUFFER_BYTES (1 << 20)
#define MARK CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM0

static void *library;
#define CUPTI(name) ((__typeof__(name) *)dlsym(library, #name))
#define MUST(name, ...) (CUPTI(name)(__VA_ARGS__) ? errx(2, "%s failed", #name) : (void)0)

static __typeof__(cuptiActivityPushExternalCorrelationId) *push;
static __typeof__(cuptiActivityPopExternalCorrelationId) *pop;
static struct {
    char *text;
    uint64_t calls, nanoseconds;
} labels[LABELS_MAX]; /* 0 is for launches outside any kernel */
static struct {
    uint64_t label, nanoseconds;
} * calls; /* by correlation id */
static uint32_t last_call;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void do_nothing(void *data, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                       const void *call)
{
    (void)data, (void)domain, (void)id, (void)call;
}

static void give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = malloc(*size = BUFFER_BYTES);
    *most_records = 0;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                        size_t valid)
{
    (void)context, (void)stream, (void)size;
    __typeof__(cuptiActivityGetNextRecord) *next = CUPTI(cuptiActivityGetNextRecord);
    pthread_mutex_lock(&lock);
    for (CUpti_Activity *record = NULL; next(buffer, valid, &record) == CUPTI_SUCCESS;) {
        const CUpti_ActivityKernel9 *kernel = (const void *)record;
        const CUpti_ActivityExternalCorrelation *mark = (const void *)record;
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
            calls[kernel->correlationId % CALLS_MAX].nanoseconds += kernel->end - kernel->start;
            last_call = kernel->correlationId > last_call ? kernel->correlationId : last_call;
        } else if (record->kind == CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION) {
            calls[mark->correlationId % CALLS_MAX].label = mark->externalId;
        }
    }
    pthread_mutex_unlock(&lock);
    free(buffer);
}

static void record_everything(void)
{
    if (!(calls = calloc(CALLS_MAX, sizeof *calls)))
        errx(2, "out of memory");
    push = CUPTI(cuptiActivityPushExternalCorrelationId);
    pop = CUPTI(cuptiActivityPopExternalCorrelationId);
    MUST(cuptiActivityRegisterCallbacks, give_buffer, take_buffer);
    MUST(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION);
    MUST(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_RUNTIME);
    MUST(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_DRIVER);
    MUST(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
}

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    (void)load_sequence, (void)version, (void)count, (void)devices;
    char why_not[256];
    if (!(library = dc_cupti_library(CUDA_VERSION / 1000, why_not, sizeof why_not)))
        errx(2, "%s", why_not);
    if (getenv("GPU_TIMES")) {
        record_everything();
        return;
    }
    CUpti_SubscriberHandle subscriber;
    MUST(cuptiSubscribe, &subscriber, do_nothing, NULL);
    MUST(cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
         CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel);
    MUST(cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
         CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx);
}

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *settings)
{
    (void)count;
    settings->requires_global_fencing = false;
}

static void begin(const char *label)
{
    size_t i = 1;
    while (labels[i].text && strcmp(labels[i].text, label))
        if (++i == LABELS_MAX)
            errx(2, "too many labels");
    if (!labels[i].text)
        labels[i].text = strdup(label);
    labels[i].calls++;
    push(MARK, i);
}

#define KERNEL(kind)                                                                               \
    void kokkosp_begin_parallel_##kind(const char *label, uint32_t devid, uint64_t *id)            \
    {                                                                                              \
        *id = devid;                                                                               \
        if (calls)                                                                                 \
            begin(label);                                                                          \
    }                                                                                              \
    void kokkosp_end_parallel_##kind(uint64_t id)                                                  \
    {                                                                                              \
        if (calls)                                                                                 \
            pop(MARK, &id);                                                                        \
    }

KERNEL(for)
KERNEL(reduce)
KERNEL(scan)

void kokkosp_finalize_library(void)
{
    const char *path = getenv("GPU_TIMES");
    if (!calls || !path)
        return;
    MUST(cuptiActivityFlushAll, 0);
    FILE *file = last_call < CALLS_MAX ? fopen(path, "w") : NULL;
    if (!file)
        errx(2, "cannot write %s, or the run was too long", path);
    for (uint32_t i = 0; i <= last_call; i++)
        labels[calls[i].label].nanoseconds += calls[i].nanoseconds;
    for (size_t i = 1; i < LABELS_MAX && labels[i].text; i++)
        fprintf(file, "%llu\t%llu\t%s\n", (unsigned long long)labels[i].calls,
                (unsigned long long)labels[i].nanoseconds, labels[i].text);
    fclose(file);
}
