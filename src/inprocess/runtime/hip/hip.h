/* Between the parts of the witness on AMD. Internal. */
#ifndef DC_HIP_H
#define DC_HIP_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>

#include "ref/event.h"
#include "src/inprocess/runtime/imports.h"

/* A process may hold several copies of the runtime, since Python wheels bring their own. Each call
 * goes on to the copy that it was meant for, and only that copy is asked about its handles. */
#define DC_HIP_COPIES 3
typedef struct {
    __typeof__(hipGetDevice) *current_device;
    __typeof__(hipGetStreamDeviceId) *stream_device;
    __typeof__(hipStreamIsCapturing) *is_capturing;
    __typeof__(hipDeviceCanAccessPeer) *can_access_peer; /* these two may be NULL */
    const char *(*kernel_name)(const void *function, hipStream_t stream);
} dc_hip;

/* hip_hooks.c: the wrappers. */
extern dc_imports dc_hip_imports;
const dc_hip *dc_hip_first_copy(void); /* NULL if nothing imports a runtime that can be watched */
bool dc_hip_imports_peer_access(void);

/* hip.c: each is called by a wrapper whose call has succeeded, unless its name says otherwise. */
void dc_hip_worked(const dc_hip *hip, dc_work_kind kind, hipStream_t stream);
void dc_hip_launched(const dc_hip *hip, hipStream_t stream, const void *function, void **values,
                     void **extra);
void dc_hip_launched_graph(const dc_hip *hip, hipStream_t stream, hipGraphExec_t graph);
void dc_hip_copied(const dc_hip *hip, hipStream_t stream, const void *to, const void *from,
                   size_t size, bool is_from_host);
void dc_hip_allocated(const dc_hip *hip, void *base, size_t size, dc_memory memory);
void dc_hip_allocated_on(const dc_hip *hip, hipStream_t stream, void *base, size_t size);
void dc_hip_before_free(const dc_hip *hip, void *base, const hipStream_t *stream);
void dc_hip_before_destroy(const dc_hip *hip, hipStream_t stream);
void dc_hip_before_reset(const dc_hip *hip);
void dc_hip_changed_peer(const dc_hip *hip, int peer, bool is_on);
void dc_hip_added_kernel(const dc_hip *hip, hipGraph_t graph, const hipKernelNodeParams *node);
void dc_hip_began_capture(hipStream_t stream);
void dc_hip_ended_capture(hipStream_t stream, const hipGraph_t *graph);
void dc_hip_selected(int device);

#endif
