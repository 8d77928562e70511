#include "src/sim/model/configuration.h"

/* A ring, since an argument that throws leaves its configuration behind. */
#define DEPTH 8

typedef struct {
    sim_extent grid, block;
    size_t shared;
    void *stream;
} configuration;

static _Thread_local configuration pushed[DEPTH];
static _Thread_local unsigned depth;

int sim_configuration_push(sim_extent grid, sim_extent block, size_t shared, void *stream)
{
    pushed[depth++ % DEPTH] = (configuration){grid, block, shared, stream};
    return SIM_OK;
}

int sim_configuration_pop(sim_extent *grid, sim_extent *block, size_t *shared, void **stream)
{
    const configuration *top = &pushed[--depth % DEPTH];
    *grid = top->grid;
    *block = top->block;
    *shared = top->shared;
    *stream = top->stream;
    return SIM_OK;
}
