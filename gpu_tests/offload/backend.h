/* What the scenario needs of SYCL, OpenMP target or OpenACC. Each has a library of its own, built
 * by its own compiler, that exports one of these as `offload_backend`. For C and C++. */
#ifndef GPU_TESTS_OFFLOAD_BACKEND_H
#define GPU_TESTS_OFFLOAD_BACKEND_H

#include <stdbool.h>
#include <stdint.h>

/* A queue of one device, with one cell of that device's memory, which starts at 0. */
typedef struct {
    int ordinal, number; /* the number is from 0, among all queues */
    void *handle;
    uint32_t *cell;
} offload_queue;

typedef struct {
    uint32_t type;    /* Kokkos's code for the backend */
    bool shows_waits; /* its tool interface tells which queue is waited for */
    int (*count_devices)(void);
    void (*open)(offload_queue *queue);
    void (*add)(const offload_queue *queue, uint32_t amount); /* one launch */
    void (*wait)(const offload_queue *queue);
    /* The cell's value; 0 if the runtime says that the queue is another device's. */
    uint32_t (*read_and_close)(offload_queue *queue);
} offload_calls;

#endif
