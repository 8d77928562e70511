#include <openacc.h>

#include "gpu_tests/offload/backend.h"

static int count_devices(void)
{
    return acc_get_num_devices(acc_device_not_host);
}

static void open_queue(offload_queue *queue)
{
    uint32_t zero = 0;
    acc_set_device_num(queue->ordinal, acc_device_not_host);
    queue->cell = acc_malloc(sizeof zero);
    acc_memcpy_to_device(queue->cell, &zero, sizeof zero);
}

static void add(const offload_queue *queue, uint32_t amount)
{
    uint32_t *cell = queue->cell;
    acc_set_device_num(queue->ordinal, acc_device_not_host);
#pragma acc parallel num_gangs(1) deviceptr(cell) async(queue->number)
    *cell += amount;
}

static void wait_for(const offload_queue *queue)
{
    acc_set_device_num(queue->ordinal, acc_device_not_host);
    acc_wait(queue->number);
}

static uint32_t read_and_close(offload_queue *queue)
{
    uint32_t value = 0;
    wait_for(queue);
    acc_memcpy_from_device(&value, queue->cell, sizeof value);
    acc_free(queue->cell);
    return value;
}

/* GCC's runtime raises no event for a wait. */
const offload_calls offload_backend = {8,   false,    count_devices, open_queue,
                                       add, wait_for, read_and_close};
