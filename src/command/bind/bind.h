/* What `devcheck bind` does to its own process before it becomes the command. For one thread. */
#ifndef DC_BIND_H
#define DC_BIND_H

#include "src/command/placement/choose.h"

/* For dc_chooser.claim. A seat is a name in Linux's abstract socket namespace, which the job's
 * ranks on a node share and which needs no file. The command inherits it, and it ends with the
 * command. */
bool dc_bind_claim(const dc_node *node, const dc_visible_gpu *gpu, uint32_t seat);

/* Sets the vendor's lowest mask to `gpu` alone and removes every other. False if it cannot. */
bool dc_bind_mask(dc_vendor vendor, const dc_visible_gpu *gpu);

#endif
