/* Finding CUPTI, which is rarely on the loader's path. */
#ifndef DC_CUPTI_LIBRARY_H
#define DC_CUPTI_LIBRARY_H

#include <stddef.h>

/* Opens the CUPTI that DEVCHECK_CUPTI names, or the one already loaded, or one that suits a driver
 * of CUDA `driver_major`. NULL, with the reason and the remedy in `why_not`, if there is none. */
void *dc_cupti_library(int driver_major, char *why_not, size_t size);

#endif
