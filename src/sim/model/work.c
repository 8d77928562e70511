#include "src/sim/model/work.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/model/fault.h"
#include "src/sim/model/graph.h"
#include "src/sim/model/memory.h"

#define BLOCK_THREADS_MAX 1024

static atomic_ulong launches;

/* The node's own count, which a witness's can be held to. */
__attribute__((destructor)) static void report_launches(void)
{
    const char *path = getenv("DEVCHECK_SIM_LAUNCHES");
    FILE *file = path && launches ? fopen(path, "ae") : NULL;
    if (file) {
        fprintf(file, "%lu\n", (unsigned long)launches);
        fclose(file);
    }
}

static size_t span(size_t width, size_t height, size_t pitch)
{
    return width && height ? (height - 1) * pitch + width : 0;
}

/* Memory that the node does not know is the host's, and is taken on trust. */
static bool is_in_bounds(const void *start, size_t size, bool may_be_unknown)
{
    sim_allocation in;
    if (size == 0)
        return true;
    if (!sim_memory_find(start, &in))
        return start && may_be_unknown;
    return size <= in.size - (size_t)((const char *)start - in.start);
}

static bool is_valid_launch(const sim_launch *launch)
{
    uint64_t threads = (uint64_t)launch->block.x * launch->block.y * launch->block.z;
    return launch->kernel && launch->grid.x && launch->grid.y && launch->grid.z && threads > 0 &&
           threads <= BLOCK_THREADS_MAX;
}

static bool is_valid(const sim_work *work)
{
    const sim_copy *copy = &work->copy;
    const sim_fill *fill = &work->fill;
    switch (work->type) {
    case SIM_WORK_KERNEL:
        return is_valid_launch(&work->launch);
    case SIM_WORK_COPY:
        return is_in_bounds(copy->to, span(copy->width, copy->height, copy->to_pitch), true) &&
               is_in_bounds(copy->from, span(copy->width, copy->height, copy->from_pitch), true);
    case SIM_WORK_FILL:
        return fill->element <= sizeof fill->value &&
               is_in_bounds(fill->to, span(fill->width * fill->element, fill->height, fill->pitch),
                            false);
    case SIM_WORK_HOST:
        return work->host.function;
    case SIM_WORK_GRAPH:
        return work->graph;
    default:
        return true;
    }
}

int sim_work_check(const sim_work *work)
{
    return is_valid(work) ? SIM_OK : SIM_INVALID_VALUE;
}

static void run_copy(const sim_copy *copy)
{
    for (size_t row = 0; row < copy->height && copy->width; row++)
        memmove((char *)copy->to + row * copy->to_pitch,
                (const char *)copy->from + row * copy->from_pitch, copy->width);
}

static void run_fill(const sim_fill *fill)
{
    sim_allocation in;
    if (!sim_memory_find(fill->to, &in))
        return;
    for (size_t row = 0; row < fill->height; row++) {
        char *to = (char *)fill->to + row * fill->pitch;
        if (fill->value == 0)
            sim_memory_clear(&in, to, fill->width * fill->element);
        else if (fill->element == 1)
            memset(to, (int)fill->value, fill->width);
        else
            for (size_t i = 0; i < fill->width; i++)
                memcpy(to + i * fill->element, &fill->value, fill->element);
    }
}

void sim_work_run(const sim_work *work)
{
    switch (work->type) {
    case SIM_WORK_KERNEL:
        sim_kernel_run(work->launch.kernel, work->launch.arguments);
        break;
    case SIM_WORK_COPY:
        run_copy(&work->copy);
        break;
    case SIM_WORK_FILL:
        run_fill(&work->fill);
        break;
    case SIM_WORK_HOST:
        work->host.function(work->host.data);
        break;
    case SIM_WORK_GRAPH:
        sim_graph_run(work->graph);
        break;
    case SIM_WORK_EMPTY:
        break;
    }
}

int sim_work_submit(sim_stream *stream, sim_work work)
{
    if (!stream)
        return SIM_INVALID_HANDLE;
    if (stream->capture)
        return sim_graph_append(stream->capture, work);
    int status = sim_work_check(&work);
    if (!status)
        sim_work_run(&work);
    return status;
}

static int launch_counted(sim_stream *stream, sim_work work)
{
    int status = sim_fails("launch") ? SIM_UNKNOWN : sim_work_submit(stream, work);
    if (!status && !stream->capture)
        launches++;
    return status;
}

int sim_work_launch(sim_stream *stream, sim_launch launch)
{
    sim_work_type type = sim_fault("lost-launch") ? SIM_WORK_EMPTY : SIM_WORK_KERNEL;
    return launch_counted(stream, (sim_work){type, .launch = launch});
}

int sim_work_copy(sim_stream *stream, void *to, const void *from, size_t size)
{
    return sim_work_submit(stream, (sim_work){SIM_WORK_COPY, .copy = {to, from, size, 1, 0, 0}});
}

int sim_work_fill(sim_stream *stream, sim_fill fill)
{
    return sim_work_submit(stream, (sim_work){SIM_WORK_FILL, .fill = fill});
}

int sim_work_launch_graph(sim_stream *stream, sim_graph *graph)
{
    return launch_counted(stream, (sim_work){SIM_WORK_GRAPH, .graph = graph});
}
