/* The integers that a Kokkos program would get if it were this process. Creates no context. */
#ifndef DC_QUERY_H
#define DC_QUERY_H

#include "ref/process.h"
#include "ref/release.h"
#include "src/command/verdict/verdict.h"
#include "src/inprocess/runtime/runtime.h"

typedef enum {
    DC_QUERY_DEVICE_ID,
    DC_QUERY_NUM_DEVICES,
    DC_QUERY_NUM_THREADS,
    DC_QUERY_MAX_THREADS,
    DC_QUERY_COUNT
} dc_query;

extern const char *const dc_query_words[DC_QUERY_COUNT];

/* With no `backend`, Kokkos is taken to be built for the GPUs that are there. Anything but
 * DC_EXIT_CLEAN comes after a message, and with no answer. */
dc_exit dc_query_answer(dc_query query, dc_release release, const dc_runtime *backend,
                        const dc_process *process, int32_t *answer);

#endif
