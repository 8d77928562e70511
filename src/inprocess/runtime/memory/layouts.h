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

/* `era` must change when `function` may have come to stand for another kernel. `ask` is called with
 * `kernel` unless the answer is remembered. NULL if the layout is not known. */
const dc_layout *dc_layouts_get(const void *function, uint64_t era,
                                void (*ask)(const void *kernel, dc_layout *out),
                                const void *kernel);

#endif
