/* Gives a prediction to the judge of a node. For one thread. */
#ifndef DC_ASSIGN_JUDGE_H
#define DC_ASSIGN_JUDGE_H

#include "src/command/memory/table.h"
#include "src/command/placement/node.h"
#include "src/command/verdict/verdict.h"

/* A node's ranks, with one of each for every rank. */
typedef struct {
    const dc_node *node;
    size_t count;
    dc_process *settings;
    dc_placement *placements;
    const dc_cpus **cpus; /* NULL where they are not known */
    dc_pool *pool;
} dc_predicted_ranks;

/* Adds the findings, the advice, the headline and the unchecked rules. */
void dc_prediction_judge(const dc_predicted_ranks *ranks, dc_verdict *verdict);

#endif
