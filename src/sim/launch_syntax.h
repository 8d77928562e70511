/* The hidden calls into which nvcc and hipcc turn kernels and <<<...>>>. The two vendors' differ in
 * name only, so each stand-in runtime expands this once, with its prefix. */
#ifndef SIM_LAUNCH_SYNTAX_H
#define SIM_LAUNCH_SYNTAX_H

#include "src/sim/kernel.h"

/* clang-format off */
#define SIM_LAUNCH_SYNTAX(vendor) \
    static _Thread_local struct { dim3 grid, block; size_t shared; void *stream; } pushed; \
    void **__##vendor##RegisterFatBinary(void *binary) \
    { static void *handle; handle = binary; return &handle; } \
    void __##vendor##UnregisterFatBinary(void **handle) { (void)handle; } \
    /* The vendors pass further arguments, which say nothing that matters here. */ \
    void __##vendor##RegisterFunction(void **handle, const void *stub, char *code, const char *name) \
    { (void)handle, (void)code; sim_kernel_register(stub, name); } \
    vendor##Error_t __##vendor##PushCallConfiguration(dim3 grid, dim3 block, size_t shared, \
                                                      vendor##Stream_t stream) \
    { pushed.grid = grid, pushed.block = block, pushed.shared = shared, pushed.stream = stream; \
      return 0; } \
    vendor##Error_t __##vendor##PopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, \
                                                     vendor##Stream_t *stream) \
    { *grid = pushed.grid, *block = pushed.block, *shared = pushed.shared, *stream = pushed.stream; \
      return 0; }
/* clang-format on */

#endif
