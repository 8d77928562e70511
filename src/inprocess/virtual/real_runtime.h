/* The shared CUDA runtime behind the calls that are interposed. Thread-safe. */
#ifndef DC_REAL_RUNTIME_H
#define DC_REAL_RUNTIME_H

#include <cuda_runtime_api.h>

/* NULL if no runtime has it. Looks it up once, and keeps it in `known`. */
void *dc_real_runtime_call(const char *name, void *_Atomic *known);

/* The runtime's own version of the call `name`, whose type is that of `like`. */
#define REAL_AS(like, name, ...)                                                                   \
    __extension__({                                                                                \
        static void *_Atomic known;                                                                \
        __typeof__(like) *real = dc_real_runtime_call(name, &known);                               \
        real ? real(__VA_ARGS__) : cudaErrorSharedObjectSymbolNotFound;                            \
    })
#define REAL(call, ...) REAL_AS(call, #call, __VA_ARGS__)

/* The runtime's major version, which need not be that of the headers. */
int dc_real_runtime_major(void);

#endif
