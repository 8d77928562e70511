#include <omp.h>

#include "gpu_tests/offload/backend.h"

static void open_queue(offload_queue *queue)
{
    uint32_t zero = 0;
    queue->cell = omp_target_alloc(sizeof zero, queue->ordinal);
    omp_target_memcpy(queue->cell, &zero, sizeof zero, 0, 0, queue->ordinal,
                      omp_get_initial_device());
}

static void add(const offload_queue *queue, uint32_t amount)
{
    uint32_t *cell = queue->cell;
#pragma omp target device(queue->ordinal) is_device_ptr(cell)
    *cell += amount;
}

/* As in Kokkos, every region has ended by the time that it returns. */
static void wait_for(const offload_queue *queue)
{
    (void)queue;
}

static uint32_t read_and_close(offload_queue *queue)
{
    uint32_t value = 0;
    omp_target_memcpy(&value, queue->cell, sizeof value, 0, 0, omp_get_initial_device(),
                      queue->ordinal);
    omp_target_free(queue->cell, queue->ordinal);
    return value;
}

const offload_calls offload_backend = {4,   false,    omp_get_num_devices, open_queue,
                                       add, wait_for, read_and_close};
