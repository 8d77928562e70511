/* A program's device code, as far as the node reads it: the architecture that it was built for, and
 * the parameters of its kernels. */
#ifndef SIM_IMAGE_H
#define SIM_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t offset, size;
} sim_parameter;

typedef struct {
    sim_parameter *list;
    size_t count;
} sim_parameters;

typedef struct {
    const char *code; /* a cubin or PTX; NULL if there is none that can be read */
    size_t size;
    size_t unpacked_size; /* 0 unless `code` is compressed */
    bool is_zstd;
    int architecture; /* 90 for sm_90; 0 if unknown */
} sim_image;

/* From a fat binary, its wrapper, a cubin or PTX, which must outlive it. Of several architectures
 * it takes the oldest, which is the one that Kokkos was configured for. */
sim_image sim_image_of_cuda(const void *binary);

/* The code of a compressed image is then on the heap, or NULL without the system's libzstd or
 * liblz4. */
sim_image sim_image_unpacked(sim_image image);

/* Of an unpacked image. The caller frees the list. */
bool sim_image_parameters(const sim_image *image, const char *kernel, sim_parameters *out);

/* The first target, such as gfx90a, of the bundle that hipcc registers. */
bool sim_image_hip_target(const void *wrapper, char *target, size_t size);

#endif
