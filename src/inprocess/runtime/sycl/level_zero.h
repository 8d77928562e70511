/* Names Intel's GPUs and their tiles, through Level Zero's loader. */
#ifndef DC_LEVEL_ZERO_H
#define DC_LEVEL_ZERO_H

/* Gives the next ordinal to a device that SYCL shows. Once there is one, those are the list.
 * For one thread, and before any work is reported. */
void dc_level_zero_add_device(void *device);

#endif
