/* The scenario on SYCL, OpenMP target or OpenACC: a small, correct Kokkos with two queues on each
 * device. It fails if the memory that the runtime gave a device lacks what its kernels wrote.
 *
 *     --query                tell what the runtime says, and stop
 *     --kokkos-device-id=N   visit that device alone, and not all of them
 *     --plant=RULE           break that rule */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu_tests/offload/backend.h"
#include "gpu_tests/scenario/callbacks.h"

#define QUEUES_PER_DEVICE 2
#define LAUNCHES_PER_QUEUE 3
#define NOT_INSTALLED 127 /* as the loader would exit */

static const offload_calls *backend;

static const char *option_value(char **arguments, const char *option)
{
    for (; *arguments; arguments++)
        if (!strncmp(*arguments, option, strlen(option)))
            return *arguments + strlen(option);
    return NULL;
}

static dc_devid id_of(const offload_queue *queue)
{
    return (dc_devid){backend->type, (uint32_t)queue->ordinal, (uint32_t)queue->number + 1};
}

static void fill(const offload_queue *queue)
{
    end_kernel(begin_kernel("empty range", id_of(queue)));
    for (int i = 0; i < LAUNCHES_PER_QUEUE; i++) {
        uint64_t handle = begin_kernel("add", id_of(queue));
        backend->add(queue, id_of(queue).instance);
        end_kernel(handle);
    }
}

static void fence(const offload_queue *queue, const offload_queue *waited_for)
{
    uint64_t handle = begin_fence("wait", id_of(queue));
    backend->wait(waited_for);
    end_fence(handle);
}

/* Returns how many queues went wrong. */
static int visit_devices(int first, int devices, dc_rule defect)
{
    int count = devices * QUEUES_PER_DEVICE, wrong = 0;
    offload_queue *queues = calloc((size_t)count, sizeof *queues);
    if (!queues)
        abort();
    /* Kokkos starts its backend before it loads a tool. */
    for (int i = 0; i < count; i++) {
        queues[i] = (offload_queue){.ordinal = first + i / QUEUES_PER_DEVICE, .number = i};
        backend->open(&queues[i]);
    }
    callbacks_start(defect);
    for (int i = 0; i < count; i++)
        fill(&queues[i]);
    for (int i = 0; i < count; i++)
        fence(&queues[i], &queues[defect == DC_RULE_STREAM_MISMATCH ? i ^ 1 : i]);
    for (offload_queue *queue = queues; queue < queues + count; queue++) {
        if (backend->read_and_close(queue) != LAUNCHES_PER_QUEUE * id_of(queue).instance) {
            warnx("queue %d did not write the memory of device %d", queue->number, queue->ordinal);
            wrong++;
        }
    }
    callbacks_stop();
    free(queues);
    return wrong;
}

int main(int argc, char **argv)
{
    (void)argc;
    const char *device = option_value(argv, "--kokkos-device-id=");
    const char *plant = option_value(argv, "--plant=");
    dc_rule defect = NO_DEFECT;
    if (plant && dc_rule_find(plant, &defect) != DC_OK)
        errx(2, "--plant takes the id of a rule");
    void *library = dlopen("$ORIGIN/" BACKEND_LIBRARY, RTLD_NOW | RTLD_GLOBAL);
    if (!library || !(backend = dlsym(library, "offload_backend")))
        errx(NOT_INSTALLED, "%s", dlerror());

    int count = backend->count_devices();
    printf("{\"record\":\"runtime\",\"type\":%u,\"count\":%d,\"launches\":%d,\"shows_waits\":%s,"
           "\"error\":\"the runtime shows none\"}\n",
           backend->type, count, count * QUEUES_PER_DEVICE * LAUNCHES_PER_QUEUE,
           backend->shows_waits ? "true" : "false");
    if (option_value(argv, "--query"))
        return 0;
    if (count == 0)
        return 3;
    return visit_devices(device ? (int)strtol(device, NULL, 10) : 0, device ? 1 : count, defect) >
           0;
}
