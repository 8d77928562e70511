/* One rank's attempt at a GPU: the steps that it takes alone. Each may refuse, and the first
 * refusal stands; guard.c has the ranks agree between steps. */
#ifndef DC_ATTEMPT_H
#define DC_ATTEMPT_H

#include "ref/placement/choose.h"
#include "src/base/text/terminal.h"
#include "src/guard/guard.h"
#include "src/inprocess/runtime/gpus.h"

#define DC_SHARING_REMEDY "Start fewer ranks there, or set GPU_NOCONSTRAIN=1 to allow it."

/* Both of these travel between ranks as bytes. */
typedef struct {
    dc_guard_status status;
    char message[1020];
} dc_refusal;

typedef struct {
    int world_rank;
    int number; /* on the node, before masks, or DC_NONE */
    bool has_gpu, is_partition;
    char uuid[48], pci[16];
} dc_rank_choice;

typedef struct {
    unsigned flags;
    bool may_share;
    bool shares_claim; /* another process has claimed the GPU that it chose */
    bool has_claim;
    bool is_uncompared; /* its GPU cannot be told from those of the other ranks */
    int claims_error;   /* the errno, if the claims could not be used */
    char host[256];
    dc_guard guard;
    dc_gpus gpus;
    dc_refusal refusal;
} dc_attempt;

DC_PRINTF(3)
void dc_attempt_refuse(dc_attempt *attempt, dc_guard_status status, const char *format, ...);

/* Reads the settings and lists the GPUs. Creates no context. */
void dc_attempt_look(dc_attempt *attempt);

/* Chooses a GPU and claims it. With `compares_later`, no count of ranks refuses it. */
void dc_attempt_choose(dc_attempt *attempt, const dc_ranks *ranks, bool is_alone,
                       bool compares_later);

/* Gives up this process's claim. */
void dc_attempt_unclaim(void);

dc_rank_choice dc_attempt_describe(const dc_attempt *attempt);

/* Judges the choice by those of all the node's ranks, in the order of their local ranks. */
void dc_attempt_compare(dc_attempt *attempt, const dc_rank_choice *choices);

void dc_attempt_select(dc_attempt *attempt);

#endif
