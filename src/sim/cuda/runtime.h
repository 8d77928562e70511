/* Shared by the parts of the stand-in libcudart. Like NVIDIA's it does its work through the driver,
 * in the current context, and makes device 0's primary context current where there is none. The
 * two libraries' handles and result codes are the same. */
#ifndef SIM_CUDA_RUNTIME_H
#define SIM_CUDA_RUNTIME_H

#include "src/sim/cuda/private.h"

int sim_runtime_start(const char *call);
int sim_runtime_enter(const char *call);
int sim_runtime_primary_context(int device, CUcontext *context);
void sim_runtime_require_architecture(int architecture);

/* What a launch returns for the driver's `status`. */
int sim_runtime_launch_status(int status);

/* Keeps a failure as the thread's last error. */
cudaError_t sim_runtime_result(int status);

/* The name of a call that the headers do not rename themselves. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define SIM_STREAM_FORM(name) name##_ptsz
#else
#define SIM_STREAM_FORM(name) name
#endif

/* The bodies of calls that need no context, and that need one. */
#define WITH_DRIVER(action)                                                                        \
    int refusal = sim_runtime_start(__func__);                                                     \
    return sim_runtime_result(refusal ? refusal : (int)(action))
#define WITH_CONTEXT(action)                                                                       \
    int refusal = sim_runtime_enter(__func__);                                                     \
    return sim_runtime_result(refusal ? refusal : (int)(action))

#endif
