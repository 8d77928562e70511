/* Between the parts of the witness on NVIDIA. Internal.
 *
 * NVIDIA does not support calling the driver inside a callback. What only the driver knows is
 * therefore asked on another thread, once for each kernel, stream or pair of devices. */
#ifndef DC_CUPTI_H
#define DC_CUPTI_H

#include <cupti.h>

#include "ref/event.h"
#include "src/inprocess/runtime/cuda/cuda_driver.h"

#define DC_CUPTI_TIMEOUT_MS 10000 /* for that other thread */

/* Bound before the first callback. */
typedef struct {
    dc_cuda_driver driver, shown; /* the real one, and with any virtual GPUs in front */
    __typeof__(cuptiGetDeviceId) *device_id;
    __typeof__(cuptiGetStreamIdEx) *stream_id;
} dc_cupti_calls;
extern dc_cupti_calls dc_cupti;

/* cupti.c */
bool dc_cupti_may_be_in_callback(void);
void dc_cupti_give_way(void);
void dc_cupti_device_chosen(int device);

/* cupti_hooks.c, which calls those two. */
void dc_cupti_hook_program(void);

/* cupti_streams.c: the device and the number of a stream. */
bool dc_cupti_place_context(CUcontext context, uint32_t *ordinal);
bool dc_cupti_place_stream(CUcontext current, CUstream stream, dc_work *work);
void dc_cupti_stream_created(CUcontext context, CUstream stream);
void dc_cupti_stream_ending(CUcontext context, CUstream stream);
void dc_cupti_forget_streams(void);

/* cupti_calls.c: what each of the driver's calls means. */
typedef enum {
    DC_CUPTI_UNWATCHED,
    DC_CUPTI_WORK, /* a launch, memset or copy */
    DC_CUPTI_WAIT,
    DC_CUPTI_STATE, /* of memory or graphs, which cannot be sampled */
} dc_cupti_group;
#define DC_CUPTI_CALL_LIMIT 832
dc_cupti_group dc_cupti_group_of(CUpti_CallbackId id);
void dc_cupti_before_call(CUpti_CallbackId id, const CUpti_CallbackData *data);
/* True if it has reported work on a stream, which is then in `reported` unless that is NULL. */
bool dc_cupti_after_call(CUpti_CallbackId id, const CUpti_CallbackData *data, dc_work *reported);
void dc_cupti_node_created(void);

/* cupti_kernels.c: a kernel's arguments, and peer access. */
typedef struct {
    CUcontext context;
    const void *function; /* a CUfunction or a CUkernel */
    void *const *values, *const *extra;
    const void *graph;
} dc_cupti_kernel;
void dc_cupti_read_kernel(const dc_work *launch, const dc_cupti_kernel *kernel);
void dc_cupti_read_graph(const dc_work *launch, CUgraphExec graph);
void dc_cupti_forget_kernels(void);
void dc_cupti_note_earlier_contexts(int device_count);

#endif
