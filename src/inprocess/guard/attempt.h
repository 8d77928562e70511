/* One rank's attempt at a GPU: the steps that it takes alone. Each may refuse, and the first
 * refusal stands; guard.c has the ranks agree between steps. */
#ifndef DC_ATTEMPT_H
#define DC_ATTEMPT_H

#include "src/base/text/terminal.h"
#include "src/guard/guard.h"
#include "src/inprocess/runtime/gpus.h"

/* Both of these travel between ranks as bytes. */
typedef struct {
    dc_guard_status status;
    char message[1020];
} dc_refusal;

typedef struct {
    int world_rank;
    bool has_gpu;
    char uuid[48], pci[16];
} dc_seat;

typedef struct {
    unsigned flags;
    bool may_share;
    char host[256];
    dc_guard guard;
    dc_gpus gpus;
    dc_refusal refusal;
} dc_attempt;

DC_PRINTF(3)
void dc_attempt_refuse(dc_attempt *attempt, dc_guard_status status, const char *format, ...);

/* From `flags` and the ranks in `guard`, fills in the rest of the attempt. Creates no context. */
void dc_attempt_choose(dc_attempt *attempt);

dc_seat dc_attempt_seat(const dc_attempt *attempt);

/* Judges the choice by the seats of all the node's ranks, in the order of their local ranks. */
void dc_attempt_compare(dc_attempt *attempt, const dc_seat *seats);

/* Judges it by counts, for a rank that cannot hear from the others. */
void dc_attempt_count(dc_attempt *attempt);

void dc_attempt_select(dc_attempt *attempt);

#endif
