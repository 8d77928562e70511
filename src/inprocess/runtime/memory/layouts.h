/* The sizes of each kernel's parameters, asked for once. Thread-safe, with no lock. */
#ifndef DC_LAYOUTS_H
#define DC_LAYOUTS_H

#include <stdbool.h>
#include <stdint.h>

#define DC_PARAMETERS_MAX 256

typedef struct {
    bool is_known;
    uint16_t count;
    uint16_t sizes[DC_PARAMETERS_MAX];
} dc_layout;

/* `key` must differ for kernels whose layouts may, also after a library is unloaded. `ask` is
 * called with `kernel` unless the answer is remembered. NULL if the layout is not known. */
const dc_layout *dc_layouts_get(uint64_t key, void (*ask)(const void *kernel, dc_layout *out),
                                const void *kernel);

#endif
