/* A GPU's UUID and PCI address as text. Pure. */
#ifndef DC_NAMES_H
#define DC_NAMES_H

#include "src/inprocess/runtime/gpus.h"

/* "GPU-" and the bytes in hexadecimal, grouped 8-4-4-4-12. */
void dc_gpu_name_uuid(dc_gpu *gpu, const char bytes[16]);

/* Brings a vendor's "0000:C1:00.0", whose domain may be of any width, into one form. */
void dc_gpu_name_pci(dc_gpu *gpu, const char *address);

#endif
