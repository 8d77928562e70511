/* Stands in for CUPTI's activity records, and for the driver's version. The test says how long each
 * launch takes. STAND_IN_ACTIVITY names a way to behave:
 *
 *   refuses      it is in use by another profiler
 *   silent       another profiler has taken over the buffers
 *   unfinished   kernels have not ended when their records are forced out
 *   twice        each launch is two kernels
 *   apart        kernels' records come in other buffers than the calls', and before them */
#include <cupti_activity.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void stand_in_launch(long nanoseconds);

typedef union {
    CUpti_Activity any;
    CUpti_ActivityKernel9 kernel;
    CUpti_ActivityExternalCorrelation mark;
} record;

typedef struct {
    uint8_t *bytes;
    size_t size, used;
} buffer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static bool enabled[CUPTI_ACTIVITY_KIND_COUNT];
static buffer kernels, calls;
static uint32_t last_call;
static _Thread_local uint64_t marks[64];
static _Thread_local size_t depth;

static bool behaves(const char *way)
{
    const char *chosen = getenv("STAND_IN_ACTIVITY");
    return chosen && !strcmp(chosen, way);
}

static void hand_over(buffer *full)
{
    if (full->bytes)
        complete(NULL, 0, full->bytes, full->size, full->used);
    *full = (buffer){0};
}

static void add(buffer *to, record new)
{
    size_t most_records;
    if (behaves("silent"))
        return;
    if (to->used + sizeof new > to->size) {
        hand_over(&kernels);
        hand_over(to);
        request(&to->bytes, &to->size, &most_records);
    }
    memcpy(to->bytes + to->used, &new, sizeof new);
    to->used += sizeof new;
}

void stand_in_launch(long nanoseconds)
{
    pthread_mutex_lock(&lock);
    uint32_t call = ++last_call;
    uint64_t start = behaves("unfinished") ? 0 : 1000;
    if (depth && enabled[CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION] &&
        enabled[CUPTI_ACTIVITY_KIND_RUNTIME])
        add(&calls, (record){.mark = {CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION,
                                      CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM2, marks[depth - 1],
                                      .correlationId = call}});
    for (int i = behaves("twice") ? 2 : 1;
         i > 0 && nanoseconds >= 0 && enabled[CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL]; i--)
        add(behaves("apart") ? &kernels : &calls,
            (record){.kernel = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .start = start,
                                .end = start ? start + (uint64_t)nanoseconds : 0,
                                .correlationId = call}});
    pthread_mutex_unlock(&lock);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the vendor's are long */
CUresult cuDriverGetVersion(int *version)
{
    *version = CUDA_VERSION;
    return CUDA_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc requested,
                                           CUpti_BuffersCallbackCompleteFunc completed)
{
    request = requested;
    complete = completed;
    return CUPTI_SUCCESS;
}

static CUptiResult set(CUpti_ActivityKind kind, bool on)
{
    pthread_mutex_lock(&lock);
    enabled[kind] = on;
    pthread_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind)
{
    return behaves("refuses") ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED : set(kind, true);
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind)
{
    return set(kind, false);
}

CUptiResult cuptiActivityPushExternalCorrelationId(CUpti_ExternalCorrelationKind kind, uint64_t id)
{
    (void)kind;
    marks[depth++] = id;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityPopExternalCorrelationId(CUpti_ExternalCorrelationKind kind, uint64_t *id)
{
    (void)kind;
    *id = marks[--depth];
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag)
{
    (void)flag;
    pthread_mutex_lock(&lock);
    hand_over(&kernels);
    hand_over(&calls);
    pthread_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *bytes, size_t valid, CUpti_Activity **found)
{
    uint8_t *next = *found ? (uint8_t *)*found + sizeof(record) : bytes;
    if (next >= bytes + valid)
        return CUPTI_ERROR_MAX_LIMIT_REACHED;
    *found = (CUpti_Activity *)next;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **text)
{
    *text = result ? "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED" : "CUPTI_SUCCESS";
    return CUPTI_SUCCESS;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
