/* What the tests of the witnesses share, on the simulated node of either vendor. Criterion gives
 * each test a process of its own, so each sets the node up before its first call. */
#ifndef TESTS_REPORTS_H
#define TESTS_REPORTS_H

#include <criterion/criterion.h>
#include <stdlib.h>

#include "src/inprocess/runtime/witnesses.h"
#include "src/sim/gpu.h"

#define IS_HIP (GPU_TYPE == DC_TYPE_HIP)
#define RUNTIME dc_runtime_of_type(GPU_TYPE)
#define STATE dc_witnesses_state(RUNTIME)
#define MUST(call) cr_assert_eq((int)(call), 0, #call)

static _Thread_local dc_work last;
static _Thread_local int reports, reports_of[DC_WORK_LIMIT];

static inline void keep_report(const dc_work *work)
{
    last = *work;
    reports++;
    reports_of[work->kind]++;
}

/* The stream of the one report since the last look, which must be of this kind and device. */
#define SEEN(kind, ordinal) seen(kind, ordinal, __LINE__)
static inline uint64_t seen(dc_work_kind kind, uint32_t ordinal, int line)
{
    cr_assert_eq(reports, 1, "line %d: %d reports", line, reports);
    cr_assert(last.kind == kind && last.type == GPU_TYPE && last.ordinal == ordinal,
              "line %d: kind %d on device %u", line, last.kind, last.ordinal);
    reports = 0;
    return last.stream;
}

static inline void start_watching(dc_watch how_much)
{
    static const dc_witness_listener listener = {.work = keep_report};
    dc_witnesses_listen(&listener);
    dc_witnesses_start(how_much);
}

static inline void start_on(int device)
{
    MUST(GPU(SetDevice)(device));
    start_watching(DC_WATCH_ALL);
    cr_assert_eq(STATE.watching, DC_WATCH_ALL, "%s", STATE.why_not);
    cr_assert(!STATE.is_virtual && !STATE.why_not[0]);
}

/* The node ends a process that calls the driver inside a callback. */
static inline void eight_gpus(void)
{
    setenv("DEVCHECK_SIM_GPUS", "8", 1);
    setenv("DEVCHECK_SIM_FAULT", "strict-callbacks", 1);
}

#endif
