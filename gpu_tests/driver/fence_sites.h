/* The places where a Kokkos backend fences, known by the labels that its source gives them. */
#ifndef GPU_TESTS_FENCE_SITES_H
#define GPU_TESTS_FENCE_SITES_H

#include "src/command/verdict/json.h"

/* A new object whose keys are the labels. `directory` is Kokkos's source tree or its installed
 * headers, and `backend` is as in "Cuda". */
json_t *fence_sites_find(const char *directory, const char *backend);

#endif
