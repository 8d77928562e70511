/* Why a process gets the GPU that it gets. All pure. */
#ifndef DC_REASON_H
#define DC_REASON_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* N is the reason's number. The four groups keep their order. */
typedef enum {
    /* Steps of the choice. */
    DC_WHY_MASK,        /* a vendor mask leaves N GPUs */
    DC_WHY_OTHER_MASK,  /* this vendor's runtime does not read the mask */
    DC_WHY_NAME_TAKEN,  /* with no UUIDs to compare, entry N is taken to name a GPU */
    DC_WHY_OVERRIDDEN,  /* another setting wins */
    DC_WHY_LIST,        /* Kokkos chooses among N devices */
    DC_WHY_SKIP,        /* device N is passed over */
    DC_WHY_DEVICE_ID,   /* the device id is N */
    DC_WHY_LOCAL_RANK,  /* the local rank is N */
    DC_WHY_NO_RANK,     /* none is found, so the first device is taken */
    DC_WHY_NOT_BY_RANK, /* nothing asks a release up to 3.3 to go by rank */
    DC_WHY_RANDOM,      /* the process id draws position N, as libstdc++ does it */
    DC_WHY_CTEST,       /* CTest allots ordinal N */
    DC_WHY_GUARD,       /* the guard policy takes ordinal N */
    DC_WHY_NEAREST,     /* the nearest policy does */
    DC_WHY_OWN_GPUS,    /* the launcher shows each rank GPUs of its own */
    /* The setting is read otherwise than it was written. */
    DC_WHY_READ_AS,   /* as N */
    DC_WHY_CUT_SHORT, /* after N entries */
    DC_WHY_BAD_ENTRY, /* it lists N, which is no device, and Kokkos does not notice */
    DC_WHY_REPEAT,    /* entry N is passed over as a repeat */
    DC_WHY_IGNORED,   /* it has no effect in this release */
    /* The result cannot be told. */
    DC_WHY_UNVERIFIED, /* what the vendor makes of the setting has not been verified */
    DC_WHY_MPS,        /* an MPS server decides what its clients see */
    DC_WHY_CHANCE,     /* the draw needs the process id, or the C library's rand() */
    /* The program stops. */
    DC_WHY_UNREADABLE,  /* the setting does not parse */
    DC_WHY_CONTRADICTS, /* it contradicts another */
    DC_WHY_BEYOND,      /* it asks for what a list of N devices does not have */
    DC_WHY_NO_DEVICE,   /* the runtime is asked for ordinal N, which it lacks */
    DC_WHY_NO_GPU,      /* nothing is left to choose from */
    DC_WHY_NAMED_TWICE, /* CUDA refuses a mask that names a GPU twice */
    DC_WHY_CROWDED,     /* a policy refuses more ranks than its N devices */
    DC_WHY_NO_GROUP,    /* CTest's variables allot local rank N no device */
    DC_WHY_COUNT
} dc_why;

#define DC_FIRST_MISREADING DC_WHY_READ_AS
#define DC_FIRST_DOUBT DC_WHY_UNVERIFIED
#define DC_FIRST_STOP DC_WHY_UNREADABLE

typedef struct {
    dc_why why;
    const char *setting; /* the entry or flag as it was given, borrowed; may be NULL */
    int32_t number;
} dc_reason;

typedef enum {
    DC_DECIDED,
    DC_UNDECIDED,
    DC_STOPS
} dc_outcome;

#define DC_REASONS_MAX 16

/* Start from {0}. */
typedef struct {
    dc_outcome outcome;
    size_t count;
    dc_reason list[DC_REASONS_MAX];
} dc_reasons;

/* Sets the outcome too. Nothing is added after a stop, and in a full list the newest reason
 * replaces the last, so the last is always the one that settled the matter. */
void dc_reason_add(dc_reasons *reasons, dc_why why, const char *setting, int32_t number);

#ifdef __cplusplus
}
#endif
#endif
