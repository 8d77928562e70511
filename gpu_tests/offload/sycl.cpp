#include <sycl/sycl.hpp>
#include <vector>

#include "gpu_tests/offload/backend.h"

namespace
{

// As Kokkos lists them: Level Zero's GPUs if there are any, and otherwise every device.
std::vector<sycl::device> devices()
{
    std::vector<sycl::device> all = sycl::device::get_devices(), gpus;
    for (const sycl::device &device : all)
        if (device.is_gpu() && device.get_backend() != sycl::backend::opencl)
            gpus.push_back(device);
    return gpus.empty() ? all : gpus;
}

sycl::queue &queue_of(const offload_queue *queue)
{
    return *static_cast<sycl::queue *>(queue->handle);
}

int count_devices()
{
    return static_cast<int>(devices().size());
}

void open_queue(offload_queue *queue)
{
    queue->handle = new sycl::queue(devices()[queue->ordinal], sycl::property::queue::in_order());
    queue->cell = sycl::malloc_device<uint32_t>(1, queue_of(queue));
    queue_of(queue).memset(queue->cell, 0, sizeof *queue->cell).wait();
}

void add(const offload_queue *queue, uint32_t amount)
{
    // Behind a host task, as Kokkos's first kernel is, a launch comes late and from any thread.
    if (queue->number % 2)
        queue_of(queue).submit([](sycl::handler &handler) { handler.host_task([] {}); });
    uint32_t *cell = queue->cell;
    queue_of(queue).single_task([=] { *cell += amount; });
}

void wait_for(const offload_queue *queue)
{
    queue_of(queue).wait_and_throw();
}

uint32_t read_and_close(offload_queue *queue)
{
    uint32_t value = 0;
    if (queue_of(queue).get_device() == devices()[queue->ordinal])
        queue_of(queue).memcpy(&value, queue->cell, sizeof value).wait();
    sycl::free(queue->cell, queue_of(queue));
    delete &queue_of(queue);
    return value;
}

} // namespace

extern "C" const offload_calls offload_backend = {7,   true,     count_devices, open_queue,
                                                  add, wait_for, read_and_close};
