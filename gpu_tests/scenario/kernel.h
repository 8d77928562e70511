/* The one kernel, for the runtime's launch calls: void (uint32_t *cell, uint32_t amount). */
#ifndef GPU_TESTS_KERNEL_H
#define GPU_TESTS_KERNEL_H

#ifdef __cplusplus
extern "C" {
#endif

const void *add_kernel(void);

#ifdef __cplusplus
}
#endif
#endif
