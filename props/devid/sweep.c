/* Checks every one of the 2^32 ids, or those of a range of types. The expected fields
 * are the counters of three nested loops, so no shift or mask is shared with the subject. */
#include <err.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "props/devid/bridge.h"
#include "ref/setting.h"

#define THREAD_MAX 256

static atomic_uint next_type;
static uint32_t last_type = 255;
static atomic_uint_fast64_t ids_checked;

static bool holds(uint32_t word, model_event fields)
{
    uint32_t packed, encoded;
    if (!has_fields(dc_devid_unpack(word), fields) || !dc_devid_pack(as_devid(fields), &packed) ||
        !dc_devid_encode(DC_DIALECT_FULL, DC_KIND_KERNEL, as_devid(fields), &encoded))
        return false;
    model_event fence = fields;
    fence.kind = MODEL_INSTANCE_FENCE;
    if (fields.device == 0)
        fence.device = MODEL_UNSTATED;
    if (fields.device == 0 && fields.instance == 0)
        fence = (model_event){MODEL_GLOBAL_FENCE, fields.type, MODEL_UNSTATED, MODEL_UNSTATED};
    if (fields.device == 127 && fields.instance == 131071)
        fence = (model_event){MODEL_DEEP_COPY_FENCE, fields.type, MODEL_UNSTATED, MODEL_UNSTATED};
    bool gains_device = fields.type > 0 && fields.device == 0 && fields.instance > 0;
    return packed == word && encoded == word &&
           reads_as(dc_devid_decode(DC_DIALECT_FULL, word, false), fields) &&
           reads_as(dc_devid_decode(DC_DIALECT_FULL, word, true), fence) &&
           dc_devid_repair(DC_DIALECT_FULL, word, false, 3) == word &&
           dc_devid_repair(DC_DIALECT_FULL, word, true, 3) == word + gains_device * 393216;
}

static void *sweep(void *unused)
{
    for (uint32_t type; (type = next_type++) <= last_type;) {
        uint32_t word = type * 16777216;
        for (uint32_t device = 0; device < 128; device++) {
            for (uint32_t instance = 0; instance < 131072; instance++, word++) {
                __asm__ volatile("" : "+r"(word)); /* run each id: do not reason the loop away */
                if (!holds(word, (model_event){MODEL_KERNEL, type, device, instance}))
                    errx(1, "id 0x%08" PRIx32 " is misread", word);
            }
            ids_checked += 131072;
        }
    }
    return unused;
}

static uint32_t read_type(const char *text)
{
    int64_t type;
    if (dc_setting_integer(text, 0, 255, &type) != DC_OK)
        errx(2, "'%s' is not a type from 0 to 255. Usage: sweep [FIRST_TYPE [LAST_TYPE]]", text);
    return (uint32_t)type;
}

static double seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        next_type = read_type(argv[1]);
        last_type = read_type(argv[argc - 1]);
    }
    double start = seconds(CLOCK_MONOTONIC);
    pthread_t threads[THREAD_MAX];
    long helpers = 0, cores = sysconf(_SC_NPROCESSORS_ONLN);
    while (helpers < cores - 1 && helpers < THREAD_MAX &&
           pthread_create(&threads[helpers], NULL, sweep, NULL) == 0)
        helpers++;
    sweep(NULL);
    for (long i = 0; i < helpers; i++)
        pthread_join(threads[i], NULL);
    printf("%" PRIuFAST64 " ids hold: %.1f s on %ld threads, %.1f s of CPU\n",
           (uint_fast64_t)ids_checked, seconds(CLOCK_MONOTONIC) - start, helpers + 1,
           seconds(CLOCK_PROCESS_CPUTIME_ID));
    return ids_checked == 0;
}
