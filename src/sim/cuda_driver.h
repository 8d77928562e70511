/* Shared by the two halves of the stand-in libcuda. */
#ifndef SIM_CUDA_DRIVER_H
#define SIM_CUDA_DRIVER_H

#include "src/sim/cuda_private.h"
#include "src/sim/device.h"
#include "src/sim/fault.h"

sim_context *sim_current(void);
int sim_device_count(void);
void sim_trace(CUpti_CallbackId id, CUpti_ApiCallbackSite site, const char *name,
               const void *parameters, CUresult *result);

/* The body of a call that CUPTI's subscriber hears of, with NVIDIA's own record of parameters. */
#define TRACED_WITH(call, action, parameters)                                                      \
    CUresult outcome = CUDA_SUCCESS;                                                               \
    sim_trace(CUPTI_DRIVER_TRACE_CBID_##call, CUPTI_API_ENTER, #call, parameters, &outcome);       \
    outcome = sim_fails(#call) ? CUDA_ERROR_UNKNOWN : (CUresult)(action);                          \
    sim_trace(CUPTI_DRIVER_TRACE_CBID_##call, CUPTI_API_EXIT, #call, parameters, &outcome);        \
    return outcome
#define TRACED(call, action, ...)                                                                  \
    call##_params record = {__VA_ARGS__};                                                          \
    TRACED_WITH(call, action, &record)

#endif
