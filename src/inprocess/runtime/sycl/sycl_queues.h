/* The device of each of Unified Runtime's queues. Thread-safe, with no lock: the calls about one
 * queue are ordered by the program, which cannot use a queue before it is made or after it is gone.
 */
#ifndef DC_SYCL_QUEUES_H
#define DC_SYCL_QUEUES_H

#include <stdbool.h>
#include <stdint.h>

#define DC_SYCL_QUEUES_MAX 8192 /* addresses, which the allocator gives out again */

typedef struct {
    const void *device;
    uint64_t number; /* from 1; no other queue ever has it */
} dc_sycl_queue;

void dc_sycl_queues_add(const void *handle, const void *device);
bool dc_sycl_queues_find(const void *handle, dc_sycl_queue *out);
void dc_sycl_queues_retain(const void *handle);

/* True, with what it was, if that was the last reference. */
bool dc_sycl_queues_release(const void *handle, dc_sycl_queue *out);

bool dc_sycl_queues_were_made(void);

#endif
