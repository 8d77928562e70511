/* One piece of work, for a stream or for a graph. */
#ifndef SIM_WORK_H
#define SIM_WORK_H

#include "src/sim/model/context.h"
#include "src/sim/model/kernel.h"

/* Numbered as both vendors number the types of a graph's nodes. */
typedef enum {
    SIM_WORK_KERNEL,
    SIM_WORK_COPY,
    SIM_WORK_FILL,
    SIM_WORK_HOST,
    SIM_WORK_GRAPH,
    SIM_WORK_EMPTY,
} sim_work_type;

/* Laid out as the vendors' dim3. */
typedef struct {
    unsigned x, y, z;
} sim_extent;

typedef struct {
    sim_kernel *kernel;
    sim_extent grid, block;
    size_t shared;
    void **arguments;
} sim_launch;

typedef struct {
    void *to;
    const void *from;
    size_t width, height, to_pitch, from_pitch;
} sim_copy;

/* `width` counts elements. */
typedef struct {
    void *to;
    uint32_t value;
    size_t element, width, height, pitch;
} sim_fill;

typedef struct {
    void (*function)(void *data);
    void *data;
} sim_host_call;

typedef struct {
    sim_work_type type;
    union {
        sim_launch launch;
        sim_copy copy;
        sim_fill fill;
        sim_host_call host;
        sim_graph *graph;
    };
} sim_work;

int sim_work_check(const sim_work *work);
void sim_work_run(const sim_work *work);

/* Checks it, then runs it, or records it if the stream is being captured. */
int sim_work_submit(sim_stream *stream, sim_work work);

int sim_work_launch(sim_stream *stream, sim_launch launch);
int sim_work_copy(sim_stream *stream, void *to, const void *from, size_t size);
int sim_work_fill(sim_stream *stream, sim_fill fill);
int sim_work_launch_graph(sim_stream *stream, sim_graph *graph);

#endif
