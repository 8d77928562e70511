/* For DC_WATCH_PLACEMENT: the devices that a program has chosen and not yet launched on. Start from
 * zeros. Thread-safe. */
#ifndef DC_AWAITED_H
#define DC_AWAITED_H

#include <stdatomic.h>
#include <stdbool.h>

#include "src/inprocess/runtime/gpus.h"

typedef struct {
    atomic_uchar states[DC_GPUS_MAX];
    atomic_uint count;
    atomic_bool has_launched;
} dc_awaited;

/* Each is true if that is news. */
bool dc_awaited_choose(dc_awaited *awaited, int device);
bool dc_awaited_launch(dc_awaited *awaited, uint32_t ordinal);

bool dc_awaited_has_launched_on(const dc_awaited *awaited, uint32_t ordinal);

/* Whether some launch has come, and one on each device that was chosen. */
bool dc_awaited_is_done(const dc_awaited *awaited);

/* Stops waiting for the chosen devices, until they are chosen again. */
void dc_awaited_give_up(dc_awaited *awaited);

#endif
