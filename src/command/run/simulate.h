/* Starting a program on the simulated node. */
#ifndef DC_SIMULATE_H
#define DC_SIMULATE_H

#include <stdbool.h>

#define DC_SIMULATE_GPUS_MAX 128
#define DC_SIMULATE_LIBRARY "libdevcheck_sim.so"

typedef struct {
    const char *vendor; /* "cuda" or "hip" */
    unsigned count;
} dc_simulated_node;

/* Reads "cuda:4" or "hip:8". Returns NULL, or a static text that says what is wrong. */
const char *dc_simulate_parse(const char *text, dc_simulated_node *node);

/* Whether the loader of that release of glibc, such as "2.31", breaks lazily bound calls there. */
bool dc_simulate_must_bind_now(const char *machine, const char *glibc);

/* Changes this process's environment so that the programs it starts run on `node`. `directory`
 * holds sim/VENDOR/, as lib/devcheck does. Returns NULL, or a static text that says why not. Not
 * thread-safe. */
const char *dc_simulate_prepare(const char *directory, dc_simulated_node node);

/* The same with the stand-ins that come with this program. False after a message. */
bool dc_simulate_prepare_own(dc_simulated_node node);

#endif
