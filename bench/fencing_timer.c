/* A kernel timer of the usual sort, which has Kokkos fence around every kernel. At the end it adds
 * lines to the file $FENCING_TIMER_OUT: for each label `kernel CALLS NANOSECONDS LABEL`, and then
 * `span NANOSECONDS` from start-up to finalisation. It shares no code with the sampler's summary,
 * which it judges. With $FENCING_TIMER_SPAN_ONLY it asks for no fences and times no kernel. */
#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "src/base/text/escape.h"
#include "src/tool/abi.h"

typedef struct {
    const char *label;
    uint64_t calls, nanoseconds;
} total;

typedef struct {
    total *total;
    uint64_t began;
} open_kernel;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *totals;
static bool span_only;
static uint64_t started;
static FILE *out;

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec;
}

/* A figure from half a measurement would be worse than none. */
static void *needed(void *pointer)
{
    if (!pointer) {
        perror("fencing timer");
        abort();
    }
    return pointer;
}

static int by_label(const void *a, const void *b)
{
    return strcmp(((const total *)a)->label, ((const total *)b)->label);
}

static total *total_for(const char *label)
{
    pthread_mutex_lock(&lock);
    total **found = tfind(&(total){.label = label}, &totals, by_label);
    if (!found) {
        total *added = needed(calloc(1, sizeof *added));
        added->label = needed(strdup(label));
        found = needed(tsearch(added, &totals, by_label));
    }
    total *entry = *found;
    pthread_mutex_unlock(&lock);
    return entry;
}

static void begin(const char *label, uint32_t devid, uint64_t *id)
{
    (void)devid;
    if (span_only)
        return;
    open_kernel *kernel = needed(malloc(sizeof *kernel));
    kernel->total = total_for(label);
    *id = (uintptr_t)kernel;
    kernel->began = now();
}

static void end(uint64_t id)
{
    if (span_only)
        return;
    open_kernel *kernel = (open_kernel *)(uintptr_t)id;
    uint64_t elapsed = now() - kernel->began;
    pthread_mutex_lock(&lock);
    kernel->total->calls++;
    kernel->total->nanoseconds += elapsed;
    pthread_mutex_unlock(&lock);
    free(kernel);
}

dc_begin_callback kokkosp_begin_parallel_for __attribute__((alias("begin")));
dc_begin_callback kokkosp_begin_parallel_reduce __attribute__((alias("begin")));
dc_begin_callback kokkosp_begin_parallel_scan __attribute__((alias("begin")));
dc_end_callback kokkosp_end_parallel_for __attribute__((alias("end")));
dc_end_callback kokkosp_end_parallel_reduce __attribute__((alias("end")));
dc_end_callback kokkosp_end_parallel_scan __attribute__((alias("end")));

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    (void)load_sequence, (void)version, (void)count, (void)devices;
    span_only = getenv("FENCING_TIMER_SPAN_ONLY");
    started = now();
}

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *settings)
{
    (void)count;
    settings->requires_global_fencing = !span_only;
}

static void print_total(const void *node, VISIT visit, int depth)
{
    (void)depth;
    const total *entry = *(total *const *)node;
    if (visit != postorder && visit != leaf)
        return;
    fprintf(out, "kernel\t%" PRIu64 "\t%" PRIu64 "\t", entry->calls, entry->nanoseconds);
    dc_escape_print(out, DC_FOR_TERMINAL, entry->label);
    fputc('\n', out);
}

void kokkosp_finalize_library(void)
{
    uint64_t span = now() - started;
    const char *path = getenv("FENCING_TIMER_OUT");
    out = path ? needed(fopen(path, "ae")) : stdout;
    twalk(totals, print_total);
    fprintf(out, "span\t%" PRIu64 "\n", span);
    fflush(out);
    if (path)
        fclose(out);
}
