/* A stand-in for an OpenACC runtime with four devices, built against GCC's acc_prof.h. It raises
 * the events of OpenACC 2.6, chapter 5, for the scenario's launches and waits. */
#include <acc_prof.h>
#include <stdlib.h>

#include "gpu_tests/offload/backend.h"

static acc_prof_callback callbacks[acc_ev_last];

void acc_prof_register(acc_event_t event, acc_prof_callback callback, acc_register_t how)
{
    if (how == acc_reg)
        callbacks[event] = callback;
}

static void raise_event(acc_event_t event, const offload_queue *queue)
{
    acc_prof_info info = {.event_type = event,
                          .device_type = acc_device_nvidia,
                          .device_number = queue->ordinal,
                          .async = queue->number};
    if (callbacks[event])
        callbacks[event](&info, &(acc_event_info){.event_type = event}, &(acc_api_info){0});
}

static int count_devices(void)
{
    return 4;
}

static void open_queue(offload_queue *queue)
{
    queue->cell = calloc(1, sizeof *queue->cell);
}

static void add(const offload_queue *queue, uint32_t amount)
{
    raise_event(acc_ev_enqueue_launch_start, queue);
    *queue->cell += amount;
    raise_event(acc_ev_enqueue_launch_end, queue);
}

static void wait_for(const offload_queue *queue)
{
    raise_event(acc_ev_wait_start, queue);
    raise_event(acc_ev_wait_end, queue);
}

static uint32_t read_and_close(offload_queue *queue)
{
    uint32_t value = *queue->cell;
    free(queue->cell);
    return value;
}

const offload_calls offload_backend = {8,   true,     count_devices, open_queue,
                                       add, wait_for, read_and_close};
