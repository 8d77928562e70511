/* Someone else's Kokkos tool, which counts kernels. */
#include <stdatomic.h>
#include <stdint.h>

static atomic_uint_least64_t kernels;

void kokkosp_begin_parallel_for(const char *label, uint32_t devid, uint64_t *kernel)
{
    (void)label;
    (void)devid;
    *kernel = kernels++;
}

void kokkosp_end_parallel_for(uint64_t kernel)
{
    (void)kernel;
}
