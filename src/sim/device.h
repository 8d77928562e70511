/* Contexts, streams, memory and graphs, as both stand-ins keep them. Work runs on the host before
 * the call returns. Thread-safe, as long as one thread at a time captures a stream. */
#ifndef SIM_DEVICE_H
#define SIM_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "src/sim/kernel.h"

/* The numbers that CUDA's driver, CUDA's runtime and HIP agree on. */
enum {
    SIM_OK = 0,
    SIM_INVALID_VALUE = 1,
    SIM_OUT_OF_MEMORY = 2,
    SIM_NO_DEVICE = 100,
    SIM_INVALID_DEVICE = 101,
    SIM_INVALID_CONTEXT = 201,
    SIM_INVALID_HANDLE = 400,
    SIM_ILLEGAL_STATE = 401,
    SIM_NOT_SUPPORTED = 801,
    SIM_CAPTURE_UNSUPPORTED = 900,
    SIM_UNKNOWN = 999,
};

typedef struct sim_context sim_context;
typedef struct sim_graph sim_graph;

typedef struct {
    sim_context *context; /* NULL once destroyed */
    uint64_t id;
    sim_graph *capture;
} sim_stream;

struct sim_context {
    int ordinal;
    bool active;
    sim_stream legacy;
};

/* Activates it, unless it is only being asked about. */
sim_context *sim_primary_context(int ordinal, bool activate);
sim_context *sim_context_create(int ordinal);
void sim_context_destroy(sim_context *context);

/* `context`, or under the fault the primary context of the next of `count` devices. */
sim_context *sim_misplace(sim_context *context, int count, const char *fault);

/* A destroyed stream's address is the next one's, as it often is with the vendors. */
int sim_stream_create(sim_context *context, sim_stream **out);
int sim_stream_destroy(void *handle);

/* Reads 0 and 1 as the legacy stream of `current` and 2 as the thread's. NULL for a bad handle. */
sim_stream *sim_stream_find(void *handle, sim_context *current);

int sim_allocate(sim_context *context, size_t size, void **out);
int sim_free(void *pointer);
sim_context *sim_owner(const void *pointer);

/* Each takes NULL for a stream that was not found. */
int sim_launch(sim_stream *stream, sim_kernel kernel, void **arguments);
int sim_fill(sim_stream *stream, void *to, uint32_t value, size_t width, size_t count);
int sim_wait(const sim_stream *stream);
int sim_capture_begin(sim_stream *stream);
int sim_capture_end(sim_stream *stream, sim_graph **out);
int sim_graph_launch(const sim_stream *stream, sim_graph *graph);

/* A graph and its executable form are one object, counted. */
sim_graph *sim_graph_hold(sim_graph *graph);
int sim_graph_release(sim_graph *graph);

#endif
