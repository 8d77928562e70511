/* What stands between a node's GPUs and the program beside the vendors' masks. All pure. */
#ifndef DC_PLACEMENT_FILTERS_H
#define DC_PLACEMENT_FILTERS_H

#include "ref/mask.h"

/* Adds a doubt for each variable that changes what the masks mean. */
void dc_filters_before_masks(const dc_process *process, const dc_node_gpus *node,
                             dc_reasons *reasons);

/* Applies ONEAPI_DEVICE_SELECTOR to what Level Zero shows. */
void dc_filters_select(const dc_process *process, dc_visible *visible);

/* Whether the process asks Level Zero to number tiles as devices. */
bool dc_filters_flatten_tiles(const dc_process *process);

#endif
