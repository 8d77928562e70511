/* A virtual device is a CUDA context of its own on a real GPU. So the driver itself keeps the
 * current device per thread, ties streams, events and memory to their device, and gives each device
 * its own default stream and its own copy of a kernel's globals.
 *
 * Ordinal v runs on real GPU v modulo their number. The first ordinals use the real primary
 * contexts, so that a thread which never chooses a device is on device 0. Thread-safe. */
#ifndef DC_VIRTUAL_DEVICES_H
#define DC_VIRTUAL_DEVICES_H

#include "src/inprocess/runtime/cuda/cuda_driver.h"

/* The real driver's calls, with the driver not yet started; NULL if there is none. */
const dc_cuda_driver *dc_real_driver(void);

/* Starts the driver. False if there are no virtual GPUs, or no real one to put them on. */
bool dc_devices_start(void);

/* What to give the vendor for an ordinal: the real GPU under it, one that the vendor will refuse if
 * it is out of range, or the same number while dc_devices_start() is false. */
int dc_device_real(int ordinal);

/* Whether the ordinal is a virtual device at all, and whether its context is one that we create. */
bool dc_device_exists(int ordinal);
bool dc_device_is_extra(int ordinal);

/* For extra devices. The context is created on first use, and is not made current. */
CUresult dc_device_context(int ordinal, CUcontext *out);
bool dc_device_has_context(int ordinal);
CUresult dc_device_reset(int ordinal);

/* The extra device that is current, or `otherwise`. */
int dc_device_current(int otherwise);

/* Each overwrites what the vendor said of the real GPU, and takes an ordinal that exists. */
void dc_device_rename(char *name, size_t size);
void dc_device_pci_text(int ordinal, char *text, int size);
void dc_device_attribute(int ordinal, CUdevice_attribute attribute, int *value);

#endif
