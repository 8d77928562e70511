/* The early way in on NVIDIA: cuInit loads the library in CUDA_INJECTION64_PATH and calls it. */
#ifndef DC_CUDA_EARLY_H
#define DC_CUDA_EARLY_H

#include <stdbool.h>

/* Names the library that the user had there, which is called first. */
#define DC_CUDA_NEXT_INJECTION "DEVCHECK_NEXT_CUDA_INJECTION"

int InitializeInjection(void);

/* Whether some thread is inside that call, and so inside cuInit. */
bool dc_cuda_is_starting(void);

#endif
