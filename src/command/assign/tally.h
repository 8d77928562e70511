/* gpu-shared and far-gpu for a prediction. For one thread. */
#ifndef DC_TALLY_H
#define DC_TALLY_H

#include "src/command/placement/judge.h"
#include "src/command/placement/node.h"

/* `ranks` is the prediction's JSON list. `per_task` says that the launcher gives each rank GPUs of
 * its own, which may all be numbered from 0. Marks as unchecked what cannot be judged. */
void dc_tally_ranks(dc_judge *judge, const dc_node *node, const json_t *ranks, bool per_task);

#endif
