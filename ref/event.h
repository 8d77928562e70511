/* The one record that live runs, recordings and generated programs all feed to the checker. */
#ifndef DC_EVENT_H
#define DC_EVENT_H

#include <stdint.h>

/* The callbacks that come as a begin and an end and carry an id. */
typedef enum {
    DC_CALL_FOR,
    DC_CALL_REDUCE,
    DC_CALL_SCAN,
    DC_CALL_FENCE,
    DC_CALL_COUNT
} dc_call;

typedef enum {
    DC_WORK_LAUNCH,
    DC_WORK_MEMSET,
    DC_WORK_STREAM_WAIT,
    DC_WORK_DEVICE_WAIT,
    DC_WORK_STREAM_GONE, /* the stream was destroyed */
} dc_work_kind;

/* What a GPU runtime really did, as a witness saw it. Never derived from an id. */
typedef struct {
    dc_work_kind kind;
    uint32_t type;    /* DC_TYPE_CUDA or DC_TYPE_HIP */
    uint32_t ordinal; /* among the devices that this process sees */
    uint64_t stream;  /* unique among this process's live streams; 0 if there is none */
} dc_work;

typedef enum {
    DC_EVENT_BEGIN,
    DC_EVENT_END,
    DC_EVENT_WORK,
    DC_EVENT_PUSH_REGION,
    DC_EVENT_POP_REGION,
    DC_EVENT_FINALIZE,
} dc_event_kind;

typedef struct {
    dc_event_kind kind;
    dc_call call;      /* begin, end */
    uint32_t devid;    /* begin */
    const char *label; /* begin, push; borrowed, and may be NULL */
    uint64_t handle;   /* end: what the checker returned for the begin */
    dc_work work;      /* work */
} dc_event;

#endif
