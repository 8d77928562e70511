/* A call stack whose addresses have been named. */
#ifndef DC_STACK_H
#define DC_STACK_H

#include "ref/status.h"
#include "ref/suppress/frame.h"
#include "src/command/memory/list.h"

typedef DC_LIST(dc_frame) dc_frames;

#define DC_FRAME_UNNAMED ((dc_frame){.line = DC_NONE, .offset = DC_NONE})

/* The return address that a frame was named from. Inlined functions share one. */
typedef struct {
    int64_t offset;   /* from the module's load address */
    const char *note; /* why the frame has no source file, or NULL */
} dc_stack_address;

/* Innermost first, up to `main`. */
typedef struct {
    const dc_frame *frames;
    const dc_stack_address *addresses; /* one for each frame */
    size_t depth;
} dc_stack;

#endif
