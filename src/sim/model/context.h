/* Contexts and their streams and events. All work is done before its call returns. Thread-safe, as
 * long as one thread at a time captures a stream. */
#ifndef SIM_CONTEXT_H
#define SIM_CONTEXT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "src/sim/model/node.h"
#include "src/sim/model/status.h"

#define SIM_LIMITS 8

typedef struct sim_context sim_context;
typedef struct sim_graph sim_graph;

typedef struct {
    sim_context *context; /* NULL once destroyed */
    uint64_t id;
    unsigned flags;
    int priority;
    sim_graph *capture;
} sim_stream;

struct sim_context {
    int ordinal;
    atomic_bool active;
    sim_stream legacy; /* its id is new at each activation */
    atomic_bool peers[SIM_GPUS_MAX];
    size_t limits[SIM_LIMITS];
    void *presence;
};

typedef struct {
    sim_context *context;
    _Atomic double milliseconds;  /* of the host's clock, when it was recorded */
    _Atomic uint64_t captured_in; /* the id of the capturing stream that recorded it, or 0 */
} sim_event;

sim_context *sim_context_primary(int ordinal);
/* True if it was not active. */
bool sim_context_activate(int ordinal);
sim_context *sim_context_create(int ordinal);
/* Its streams and memory go with it. */
void sim_context_destroy(sim_context *context);

/* `context`, or under the fault the primary context of the next device. */
sim_context *sim_context_misplace(sim_context *context, const char *fault);

int sim_context_set_peer(sim_context *context, int peer, bool enabled);
int sim_context_get_limit(const sim_context *context, unsigned limit, size_t *value);
int sim_context_set_limit(sim_context *context, unsigned limit, size_t value);

/* A destroyed stream's address is the next one's, as it often is with the vendors. */
int sim_stream_create(sim_context *context, unsigned flags, int priority, sim_stream **out);
int sim_stream_destroy(void *handle);

/* Reads 0 and 1 as the legacy stream of `current` and 2 as the thread's. NULL for a bad handle,
 * which the calls that take a stream refuse. */
sim_stream *sim_stream_find(void *handle, sim_context *current);
int sim_stream_wait(const sim_stream *stream);

/* A stream that waits for an event of a capture joins it. The graph is one chain of nodes. */
int sim_stream_begin_capture(sim_stream *stream);
int sim_stream_end_capture(sim_stream *stream, sim_graph **out);
int sim_stream_wait_event(sim_stream *stream, const sim_event *event);

int sim_event_create(sim_context *context, sim_event **out);
int sim_event_destroy(sim_event *event);
int sim_event_record(sim_event *event, const sim_stream *stream);
int sim_event_elapsed(const sim_event *start, const sim_event *end, float *milliseconds);

#endif
