#include "src/inprocess/runtime/witness.h"

#include <string.h>

#include "src/inprocess/runtime/virtual.h"
#include "src/inprocess/runtime/witnesses.h"

static dc_witness_listener listener;
static const dc_runtime *running;
static uint64_t missed_before;

dc_witness dc_witness_start(dc_work_sink *sink)
{
    dc_witness witness = {
        .name = "none",
        .is_virtual = dc_virtual_in_effect(),
        .why_not = "the program has loaded neither the CUDA driver nor the HIP runtime",
    };
    listener.work = sink;
    dc_witnesses_listen(&listener);
    dc_witnesses_start(DC_WATCH_ALL);
    running = NULL;
    for (size_t i = 0; i < dc_runtime_count && !running; i++) {
        dc_witness_state state = dc_witnesses_state(&dc_runtimes[i]);
        if (state.is_loaded)
            memcpy(witness.why_not, state.why_not, sizeof witness.why_not);
        if (state.watching != DC_WATCH_NOTHING) {
            running = &dc_runtimes[i];
            witness.name = running->witness;
            witness.type = running->type;
            missed_before = state.missed;
        }
    }
    return witness;
}

void dc_witness_stop(void)
{
    dc_witnesses_start(DC_WATCH_NOTHING);
}

bool dc_witness_current(uint32_t *ordinal)
{
    return running && dc_witnesses_current(running, ordinal);
}

uint64_t dc_witness_missed(void)
{
    return running ? dc_witnesses_state(running).missed - missed_before : 0;
}
