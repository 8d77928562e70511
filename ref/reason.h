/* Why a process gets the GPU that it gets. All pure. */
#ifndef DC_REASON_H
#define DC_REASON_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* N is the reason's number. The values are fixed, and new ones go last. */
typedef enum {
    /* Steps of the choice. */
    DC_WHY_MASK = 0,        /* a vendor mask leaves N GPUs */
    DC_WHY_OTHER_MASK = 1,  /* this vendor's runtime does not read the mask */
    DC_WHY_NAME_TAKEN = 2,  /* with no UUIDs to compare, entry N is taken to name a GPU */
    DC_WHY_OVERRIDDEN = 3,  /* another setting wins */
    DC_WHY_LIST = 4,        /* Kokkos chooses among N devices */
    DC_WHY_SKIP = 5,        /* device N is passed over */
    DC_WHY_DEVICE_ID = 6,   /* the device id is N */
    DC_WHY_LOCAL_RANK = 7,  /* the local rank is N */
    DC_WHY_NO_RANK = 8,     /* none is found, so the first device is taken */
    DC_WHY_NOT_BY_RANK = 9, /* nothing asks a release up to 3.3 to go by rank */
    DC_WHY_RANDOM = 10,     /* the process id draws position N, as libstdc++ does it */
    DC_WHY_CTEST = 11,      /* CTest allots ordinal N */
    DC_WHY_GUARD = 12,      /* the guard policy takes ordinal N */
    DC_WHY_NEAREST = 13,    /* the nearest policy does */
    DC_WHY_OWN_GPUS = 14,   /* the launcher shows each rank GPUs of its own */
    /* The setting is read otherwise than it was written. */
    DC_WHY_READ_AS = 15,   /* as N */
    DC_WHY_CUT_SHORT = 16, /* after N entries */
    DC_WHY_BAD_ENTRY = 17, /* it lists N, which is no device, and Kokkos does not notice */
    DC_WHY_REPEAT = 18,    /* entry N is passed over as a repeat */
    DC_WHY_IGNORED = 19,   /* it has no effect in this release */
    /* The result cannot be told. */
    DC_WHY_UNVERIFIED = 20, /* what the vendor makes of the setting has not been verified */
    DC_WHY_MPS = 21,        /* an MPS server decides what its clients see */
    DC_WHY_CHANCE = 22,     /* the draw needs the process id, or the C library's rand() */
    /* The program stops. */
    DC_WHY_UNREADABLE = 23,  /* the setting does not parse */
    DC_WHY_CONTRADICTS = 24, /* it contradicts another */
    DC_WHY_BEYOND = 25,      /* it asks for what a list of N devices does not have */
    DC_WHY_NO_DEVICE = 26,   /* the runtime is asked for ordinal N, which it lacks */
    DC_WHY_NO_GPU = 27,      /* nothing is left to choose from */
    DC_WHY_NAMED_TWICE = 28, /* CUDA refuses a mask that names a GPU twice */
    DC_WHY_CROWDED = 29,     /* a policy refuses more ranks than its N devices */
    DC_WHY_NO_GROUP = 30,    /* CTest's variables allot local rank N no device */
    DC_WHY_COUNT = 31,       /* how many 1.0.0 had */
    /* Later ones, of any group. */
    DC_WHY_NO_CLAIM = 31,      /* with no rank to go by, ordinal N is taken as no other claims it */
    DC_WHY_SHARED = 32,        /* ordinal N is taken though another process has claimed it */
    DC_WHY_NEAR_MISS = 33,     /* the name is one slip from a variable that is read */
    DC_WHY_FLAT_TILES = 34,    /* the hierarchy is flat, so a mask's GPU.TILE names nothing */
    DC_WHY_DEVICE_ORDER = 35,  /* the GPUs are unlike, and CUDA numbers the fastest first */
    DC_WHY_CONTAINER = 36,     /* only a container's runtime reads this mask, as it starts */
    DC_WHY_OWN_CHOICE = 37,    /* the word asks the program to choose a device in its own code */
    DC_WHY_OTHER_SETTING = 38, /* Kokkos stops at a thread count or switch it cannot read */
    DC_WHY_NO_SUCH_ID = 39,    /* CTest allots an id that is none of the N ordinals */
    DC_WHY_LIMIT               /* grows from release to release */
} dc_why;

typedef enum {
    DC_REASON_STEP,       /* a step of the choice */
    DC_REASON_MISREADING, /* the setting is read otherwise than it was written */
    DC_REASON_DOUBT,      /* the result cannot be told */
    DC_REASON_STOP        /* the program stops */
} dc_reason_group;

dc_reason_group dc_reason_group_of(dc_why why);

/* These divide only the reasons below DC_WHY_COUNT into their groups. */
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
