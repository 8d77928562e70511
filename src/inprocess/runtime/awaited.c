#include "src/inprocess/runtime/awaited.h"

enum {
    UNUSED,
    CHOSEN,
    LAUNCHED_ON
};

static bool change(dc_awaited *awaited, int device, unsigned char from, unsigned char to)
{
    return awaited->states[device] == from &&
           atomic_compare_exchange_strong(&awaited->states[device], &from, to);
}

bool dc_awaited_choose(dc_awaited *awaited, int device)
{
    if (device < 0 || device >= DC_GPUS_MAX || !change(awaited, device, UNUSED, CHOSEN))
        return false;
    awaited->count++;
    return true;
}

bool dc_awaited_launch(dc_awaited *awaited, uint32_t ordinal)
{
    if (ordinal >= DC_GPUS_MAX || dc_awaited_has_launched_on(awaited, ordinal))
        return false;
    if (atomic_exchange(&awaited->states[ordinal], LAUNCHED_ON) == CHOSEN)
        awaited->count--;
    awaited->has_launched = true;
    return true;
}

bool dc_awaited_has_launched_on(const dc_awaited *awaited, uint32_t ordinal)
{
    return ordinal < DC_GPUS_MAX && awaited->states[ordinal] == LAUNCHED_ON;
}

bool dc_awaited_is_done(const dc_awaited *awaited)
{
    return awaited->has_launched && awaited->count == 0;
}

void dc_awaited_give_up(dc_awaited *awaited)
{
    for (int device = 0; device < DC_GPUS_MAX; device++)
        if (change(awaited, device, CHOSEN, UNUSED))
            awaited->count--;
}
