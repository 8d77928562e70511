/* Shared by the parts of the stand-in libamdhip64. It includes no header of AMD's, so one source
 * serves ROCm 5 to 7: handles are the model's own types, and results are numbers. HIP has no
 * contexts to speak of; each thread has a current device. */
#ifndef SIM_HIP_RUNTIME_H
#define SIM_HIP_RUNTIME_H

#include "src/sim/model/work.h"

#define SIM_HIP_STREAM_PER_THREAD ((void *)2)

/* Why a call about `device` cannot even begin. */
int sim_hip_refusal(const char *call, int device);
/* Keeps a failure as the thread's last error. */
int sim_hip_result(int status);

sim_context *sim_hip_context(void);
sim_stream *sim_hip_stream(void *handle);

/* The GPU that the program's kernels were built for, such as gfx90a. */
const char *sim_hip_target(void);

/* The bodies of calls. An action gives a status. */
#define DONE(expression) ((void)(expression), SIM_OK)
#define ON_HIP_DEVICE(device, action)                                                              \
    int refusal = sim_hip_refusal(__func__, device);                                               \
    return sim_hip_result(refusal ? refusal : (action))
#define TRY(action) ON_HIP_DEVICE(0, action)

#endif
