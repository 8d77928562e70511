/* Follows the CUPTI guide's "Activity API" and "External Correlation", and cupti_activity.h. */
#include "src/inprocess/sampler/activity.h"

#include <stdio.h>

#if DC_HAVE_CUDA
#include <cupti_activity.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "ref/status.h"
#include "src/inprocess/runtime/cuda/cupti_library.h"
#include "src/inprocess/runtime/loaded.h"
#include "src/inprocess/sampler/guest.h"

#define BUFFER_BYTES (128 << 10)
#define OUR_MARKS CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM2 /* PyTorch takes the two before it */

/* Every later version of a kernel's record begins as this one does. */
typedef CUpti_ActivityKernel9 kernel_record;

/* clang-format off */
#define CALLS(X) \
    X(cuptiActivityRegisterCallbacks) X(cuptiActivityEnable) X(cuptiActivityDisable) \
    X(cuptiActivityPushExternalCorrelationId) X(cuptiActivityPopExternalCorrelationId) \
    X(cuptiActivityFlushAll) X(cuptiActivityGetNextRecord) X(cuptiGetResultString)
/* clang-format on */

#define MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
static struct {
    CALLS(MEMBER)
} cupti;

static const dc_activity_reader *reader;

/* A call is tied to its mark only if the call itself is recorded. Kokkos launches through the
 * runtime; to record the driver's calls too would more than double what a sample costs. */
static const CUpti_ActivityKind kinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                           CUPTI_ACTIVITY_KIND_RUNTIME};

static void give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = malloc(BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

static void read_record(const CUpti_Activity *record)
{
    const CUpti_ActivityExternalCorrelation *mark = (const void *)record;
    const kernel_record *kernel = (const void *)record;
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
        reader->call_launched(kernel->correlationId, kernel->start, kernel->end);
    else if (record->kind == CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION &&
             mark->externalKind == OUR_MARKS)
        reader->call_was_in(mark->correlationId, mark->externalId);
}

/* In batches, so that no call of CUPTI's is made under the lock. */
static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                        size_t valid)
{
    (void)context, (void)stream, (void)size;
    CUpti_Activity *batch[256], *record = NULL;
    for (size_t count = DC_COUNT(batch); count == DC_COUNT(batch);) {
        for (count = 0; count < DC_COUNT(batch) &&
                        cupti.cuptiActivityGetNextRecord(buffer, valid, &record) == CUPTI_SUCCESS;)
            batch[count++] = record;
        dc_guest_lock();
        for (size_t i = 0; i < count; i++)
            read_record(batch[i]);
        dc_guest_unlock();
    }
    free(buffer);
}

static CUptiResult switch_kinds(bool on)
{
    CUptiResult result = CUPTI_SUCCESS;
    for (size_t i = 0; i < DC_COUNT(kinds) && !(on && result); i++)
        result = on ? cupti.cuptiActivityEnable(kinds[i]) : cupti.cuptiActivityDisable(kinds[i]);
    for (size_t i = 0; on && result && i < DC_COUNT(kinds); i++)
        cupti.cuptiActivityDisable(kinds[i]);
    return result;
}

static void *open_cupti(char *why_not, size_t size)
{
    void *driver = dc_loaded_open("libcuda");
    __typeof__(cuDriverGetVersion) *get_version =
        driver ? dlsym(driver, "cuDriverGetVersion") : NULL;
    int version;
    if (get_version && get_version(&version) == CUDA_SUCCESS)
        return dc_cupti_library(version / 1000, why_not, size);
    snprintf(why_not, size,
             "only CUDA has such a clock, and the program has not loaded its driver");
    return NULL;
}

bool dc_activity_start(const dc_activity_reader *new_reader, char *why_not, size_t size)
{
    void *library = open_cupti(why_not, size);
    if (!library)
        return false;
#define BIND(name)                                                                                 \
    if (!(*(void **)&cupti.name = dlsym(library, #name))) {                                        \
        snprintf(why_not, size, "%s", dlerror());                                                  \
        return false;                                                                              \
    }
    CALLS(BIND)
    reader = new_reader;
    CUptiResult result = cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
    if (!result)
        result = cupti.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION);
    /* Once now, so that CUPTI sets itself up here and not within the capture of a graph. */
    if (!result)
        result = switch_kinds(true);
    if (!result) {
        switch_kinds(false);
        return true;
    }
    const char *name = "an unknown error";
    cupti.cuptiGetResultString(result, &name);
    snprintf(why_not, size, "CUPTI gives %s; %s", name,
             result == CUPTI_ERROR_NOT_SUPPORTED ? "this device or driver cannot time kernels"
                                                 : "another profiler may be using it");
    return false;
}

bool dc_activity_record(bool on)
{
    return switch_kinds(on) == CUPTI_SUCCESS;
}

void dc_activity_enter(uint64_t sample)
{
    cupti.cuptiActivityPushExternalCorrelationId(OUR_MARKS, sample);
}

void dc_activity_leave(void)
{
    uint64_t sample;
    cupti.cuptiActivityPopExternalCorrelationId(OUR_MARKS, &sample);
}

void dc_activity_flush(bool all)
{
    cupti.cuptiActivityFlushAll(all ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
}

#else

bool dc_activity_start(const dc_activity_reader *reader, char *why_not, size_t size)
{
    (void)reader;
    snprintf(why_not, size, "this devcheck was built without CUDA's headers");
    return false;
}

bool dc_activity_record(bool on)
{
    return !on;
}

void dc_activity_enter(uint64_t sample)
{
    (void)sample;
}

void dc_activity_leave(void)
{
}

void dc_activity_flush(bool all)
{
    (void)all;
}

#endif
