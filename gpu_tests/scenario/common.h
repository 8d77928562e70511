/* What the native and the Kokkos scenario share: their options, and the JSON lines in which they
 * tell the driver what the runtime says. For C and C++.
 *
 * The kernels and the fence of a stream carry one label, and its kernels write one cell of device
 * memory. */
#ifndef GPU_TESTS_COMMON_H
#define GPU_TESTS_COMMON_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#include "vendor.h"

/* What follows `option` in the first argument that starts with it, or NULL. */
static inline const char *find_option(char **arguments, const char *option)
{
    for (; *arguments; arguments++)
        if (!strncmp(*arguments, option, strlen(option)))
            return *arguments + strlen(option);
    return NULL;
}

typedef struct {
    char text[48];
} stream_label;

static inline stream_label label_stream(int ordinal, const char *stream_name)
{
    stream_label label;
    snprintf(label.text, sizeof label.text, "device %d, %s", ordinal, stream_name);
    return label;
}

/* Returns the number of devices, and creates no context. */
static inline int tell_runtime(void)
{
    int count = 0, current = -1;
    GPU(Error_t) error = GPU(GetDeviceCount)(&count);
    if (error != GPU(Success) || count == 0) {
        printf("{\"record\":\"runtime\",\"type\":%u,\"count\":0,\"current\":-1,\"error\":\"%s\"}\n",
               GPU_TYPE, GPU(GetErrorString)(error));
        return 0;
    }
    MUST(GetDevice, &current);
    printf("{\"record\":\"runtime\",\"type\":%u,\"count\":%d,\"current\":%d,\"uuids\":[", GPU_TYPE,
           count, current);
    for (int ordinal = 0; ordinal < count; ordinal++)
        printf("%s\"%s\"", ordinal ? "," : "", gpu_uuid_of(ordinal).text);
    puts("]}");
    return count;
}

/* Call after the stream's fence. `ordinal` is where it was meant to run. */
static inline void tell_stream(const char *label, int ordinal, const uint32_t *cell,
                               uint32_t wanted)
{
    uint32_t found = 0;
    gpu_pointer_attributes memory;
    MUST(Memcpy, &found, cell, sizeof found, GPU(MemcpyDeviceToHost));
    MUST(PointerGetAttributes, &memory, cell);
    printf(
        "{\"record\":\"stream\",\"label\":\"%s\",\"ordinal\":%d,\"owner\":\"%s\",\"written\":%s}\n",
        label, ordinal, gpu_uuid_of(memory.device).text, found == wanted ? "true" : "false");
}

/* `launch` starts that many kernels and waits for them. */
static inline void tell_launch_time(void (*launch)(long count, void *context), void *context,
                                    long count)
{
    struct timespec start, stop;
    launch(count / 10, context);
    clock_gettime(CLOCK_MONOTONIC, &start);
    launch(count, context);
    clock_gettime(CLOCK_MONOTONIC, &stop);
    long long spent = (stop.tv_sec - start.tv_sec) * 1000000000LL + stop.tv_nsec - start.tv_nsec;
    printf("{\"record\":\"time\",\"nanoseconds\":%lld}\n", spent / count);
}

#endif
