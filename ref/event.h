/* The one record that live runs, traces and generated programs all feed to the checker. */
#ifndef DC_EVENT_H
#define DC_EVENT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    /* The callbacks that come as a begin and an end and carry an id. */
    DC_CALL_FOR,
    DC_CALL_REDUCE,
    DC_CALL_SCAN,
    DC_CALL_FENCE,
    DC_CALL_COUNT,
    /* What else a finding can be about: Kokkos::deep_copy, and calls of a runtime in no callback.
     */
    DC_CALL_DEEP_COPY = DC_CALL_COUNT,
    DC_CALL_LAUNCH,
    DC_CALL_MEMSET,
    DC_CALL_COPY,
    DC_CALL_WAIT,
    DC_CALL_LIMIT
} dc_call;

typedef enum {
    DC_WORK_LAUNCH,
    DC_WORK_MEMSET,
    DC_WORK_STREAM_WAIT,
    DC_WORK_DEVICE_WAIT,
    DC_WORK_STREAM_GONE, /* the stream was destroyed */
    DC_WORK_COPY,
    DC_WORK_ALLOCATE, /* `size` bytes of `memory` at `address`, which `ordinal` owns */
    DC_WORK_FREE,
    DC_WORK_PEER_ON, /* `ordinal` may now reach the memory of `peer` */
    DC_WORK_PEER_OFF,
    /* Follows its launch. An argument holds `address`, which lies in the `size` bytes at `base`:
     * live memory of the other device `peer`, neither managed nor pinned. */
    DC_WORK_ARGUMENT,
    DC_WORK_CONTEXT_MADE,
    DC_WORK_CONTEXT_GONE,
    DC_WORK_LIMIT
} dc_work_kind;

typedef enum {
    DC_MEMORY_DEVICE,
    DC_MEMORY_MANAGED,
    DC_MEMORY_PINNED,
    DC_MEMORY_LIMIT
} dc_memory;

/* What a GPU runtime really did, as a witness saw it. Never derived from an id. A device is a type
 * and an ordinal. */
typedef struct {
    dc_work_kind kind;
    uint32_t type;    /* the backend that the runtime vouches for, such as DC_TYPE_CUDA */
    uint32_t ordinal; /* among the devices of that runtime that this process sees */
    uint64_t stream;  /* unique among that runtime's live streams; 0 if there is none */
    uint64_t address, base, size;
    uint32_t peer;
    dc_memory memory;
    bool on_default_stream; /* the runtime's own, legacy or per-thread */
    bool beneath;           /* done for a layered runtime, whose own witness counts it */
    bool unmatched;         /* reported late or on another thread, so of no known callback */
    bool by_tool;           /* the next tool did it, not the program */
} dc_work;

typedef enum {
    DC_EVENT_BEGIN,
    DC_EVENT_END,
    DC_EVENT_WORK,
    DC_EVENT_PUSH_REGION,
    DC_EVENT_POP_REGION,
    DC_EVENT_FINALIZE, /* one of the process's Kokkos runtimes ends; the last ends the run */
    DC_EVENT_START,    /* one starts, with the interface version in `number` */
    DC_EVENT_METADATA, /* `label` is the key */
    DC_EVENT_HOME,     /* `work` names the device that was current when Kokkos had started */
    DC_EVENT_ALLOCATE, /* a View of `number` bytes at `address`, in the memory space `value` */
    DC_EVENT_DEALLOCATE,
    DC_EVENT_BEGIN_DEEP_COPY, /* to the View `label`, from the View `value` */
    DC_EVENT_END_DEEP_COPY,
    DC_EVENT_INTERRUPT, /* the run ends while this thread is running: what it has open is no fault
                         */
    DC_EVENT_EXIT,      /* the run ends, whether or not every Kokkos has */
    DC_EVENT_LIMIT
} dc_event_kind;

/* Texts are borrowed, and may be NULL. */
typedef struct {
    dc_event_kind kind;
    dc_call call;   /* begin, end */
    uint32_t devid; /* begin */
    const char *label;
    uint64_t handle; /* end: what the checker returned for the begin */
    dc_work work;
    const char *value;
    uint64_t address, number;
    uint64_t site; /* stands for the call's stack, if that is known; otherwise 0 */
} dc_event;

#endif
