/* The checks. Each runs programs and tallies what came of it. */
#ifndef GPU_TESTS_CHECKS_H
#define GPU_TESTS_CHECKS_H

#include "gpu_tests/driver/tally.h"

#define NO_DEFECT DC_RULE_LIMIT

typedef struct {
    char *devcheck, *observer; /* paths */
    int virtual_gpus;          /* or 0 */
    const char *simulated;     /* as in "cuda:4", or NULL */
    dc_leniency leniency;
    bool unseen[DC_RULE_LIMIT]; /* rules for which the runtime tells its witness too little */
} setup;

/* One way to run a scenario. */
typedef struct {
    const char *program;
    const char *devices; /* the option that chooses them, or NULL */
    dc_rule defect;
} scenario;

/* A command line that is built word by word. Start from {0}. */
typedef struct {
    size_t count;
    const char *words[2 * DC_RULE_LIMIT + 16];
    char plant[64], virtual_gpus[32];
} command;
void command_add(command *line, const char *const *words);
void command_add_node(command *line, const setup *node); /* as options of `devcheck run` */
void command_add_scenario(command *line, scenario played);

/* Without the checker: each stream's ids, against the witness, against the owner of its memory.
 * Returns how many launches the streams had. */
json_int_t check_streams(const setup *node, scenario played);

/* Under `devcheck run --strict`: no finding, and at least that many launches witnessed. */
void check_clean(const setup *node, scenario played, json_int_t launches);

/* Plants each defect on the last of `count` devices, and requires the checker to name it. */
void check_defects(const setup *node, const char *program, int count);

/* The runtime's devices under several masks, against the reference and `devcheck probe`. */
void check_masks(const setup *node, const char *program);

/* Kokkos's answers under several settings, against the runtime and `devcheck probe`. */
void check_kokkos_answers(const setup *node, const char *program, int count);

/* The time per launch with the checker, over that with no tool. */
void check_overhead(const setup *node, const char *program);

#endif
