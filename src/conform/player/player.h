/* Makes a flat list of calls to a tool. Like Kokkos it keeps global state and serves one tool at a
 * time; calls may be made from several threads at once. Reproducers hold a copy of this code, so
 * it needs nothing but abi.h and libc. */
#ifndef DC_PLAYER_H
#define DC_PLAYER_H

#include "src/tool/abi.h"

typedef enum {
#define DC_CALLBACK_INDEX(name, parameters, arguments) DC_ON_##name,
    DC_CALLBACKS(DC_CALLBACK_INDEX) DC_CALLBACK_COUNT
} dc_callback;

extern const char *const dc_callback_names[DC_CALLBACK_COUNT]; /* without "kokkosp_" */

/* A list holds its parts in this order. */
typedef enum {
    DC_PART_REQUIRED_FENCE, /* made before each fenced call, unless the tool has declined */
    DC_PART_TOOL_FENCE,     /* made whenever the tool asks for a fence */
    DC_PART_START,
    DC_PART_ENTER, /* made once for each region around the rounds */
    DC_PART_ROUND,
    DC_PART_LEAVE,
    DC_PART_END,
    DC_PARTS
} dc_part;

typedef struct {
    dc_part part;
    dc_callback callback;
    const char *label;
    const char *text; /* a memory space, a value of metadata, or the program's words */
    uint64_t number;  /* a devid, a size in bytes, or the interface's version */
    uint32_t slot;    /* calls about one kernel, section or allocation share one */
    uint32_t thread;
    bool fenced;
    bool once; /* made only the first time that it is reached */
} dc_tool_call;

#define DC_PLAYER_SLOTS 512
#define DC_PLAYER_BYTES 4096 /* of one allocation or copy */

/* What lasts from a begin to its end. */
typedef struct {
    uint64_t id;
    uint32_t section;
    uint64_t notes[3]; /* for the observer */
} dc_slot;

/* Gets every call, also one that the tool does not export, and passes it to dc_player_deliver(). */
typedef void dc_player_observer(const dc_tool_call *call, const char *label, dc_slot *slot);

typedef struct {
    const dc_tool_call *calls; /* borrowed */
    size_t count;
    /* For the labels of a round. Each is freed after its call, as in Kokkos, unless it is kept. */
    uint32_t label_length;  /* shorter ones are padded to it */
    uint32_t label_numbers; /* if not 0, they end in the round's number modulo this */
    bool labels_are_kept;
} dc_call_list;

/* Looks the callbacks up in a dlopen() handle, and returns a bit for each that is there. */
uint64_t dc_player_bind(void *library);

/* Takes the list for the calls that follow. `observer` may be NULL. */
void dc_player_load(const dc_call_list *list, dc_player_observer *observer);

/* The calls of one part of that list. */
const dc_tool_call *dc_player_calls(dc_part part, size_t *count);

/* Makes one call, which need not be in the list, after the fence that it may require. */
void dc_player_call(const dc_tool_call *call, uint32_t round);

/* Makes all the calls of a part on this thread, `times` over. */
void dc_player_play(dc_part part, uint32_t times);

void dc_player_deliver(const dc_tool_call *call, const char *label, dc_slot *slot);

/* How many calls this thread has begun. Safe in a signal handler. */
uint64_t dc_player_progress(void);

#endif
