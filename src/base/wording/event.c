#include "src/base/wording/event.h"

const char *const dc_event_names[] = {
    [DC_EVENT_BEGIN] = "begin",
    [DC_EVENT_END] = "end",
    [DC_EVENT_WORK] = "work",
    [DC_EVENT_PUSH_REGION] = "push-region",
    [DC_EVENT_POP_REGION] = "pop-region",
    [DC_EVENT_FINALIZE] = "finalize",
    [DC_EVENT_START] = "start",
    [DC_EVENT_METADATA] = "metadata",
    [DC_EVENT_HOME] = "home",
    [DC_EVENT_ALLOCATE] = "allocate",
    [DC_EVENT_DEALLOCATE] = "deallocate",
    [DC_EVENT_BEGIN_DEEP_COPY] = "begin-deep-copy",
    [DC_EVENT_END_DEEP_COPY] = "end-deep-copy",
    [DC_EVENT_INTERRUPT] = "interrupt",
    [DC_EVENT_EXIT] = "exit",
};

const char *const dc_work_names[] = {
    [DC_WORK_LAUNCH] = "launch",
    [DC_WORK_MEMSET] = "memset",
    [DC_WORK_STREAM_WAIT] = "stream-wait",
    [DC_WORK_DEVICE_WAIT] = "device-wait",
    [DC_WORK_STREAM_GONE] = "stream-gone",
    [DC_WORK_COPY] = "copy",
    [DC_WORK_ALLOCATE] = "allocate",
    [DC_WORK_FREE] = "free",
    [DC_WORK_PEER_ON] = "peer-on",
    [DC_WORK_PEER_OFF] = "peer-off",
    [DC_WORK_ARGUMENT] = "argument",
    [DC_WORK_CONTEXT_MADE] = "context-made",
    [DC_WORK_CONTEXT_GONE] = "context-gone",
};

const char *const dc_memory_names[] = {
    [DC_MEMORY_DEVICE] = "device",
    [DC_MEMORY_MANAGED] = "managed",
    [DC_MEMORY_PINNED] = "pinned",
};
