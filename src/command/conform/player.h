/* Makes the calls that Kokkos would. Like Kokkos it keeps global state and serves one tool for the
 * life of the process. Steps may be played from several threads at once. */
#ifndef DC_PLAYER_H
#define DC_PLAYER_H

#include "src/command/conform/trace.h"
#include "src/inprocess/tool/table.h"

/* From init_library to the metadata, or to print_help. The pointers must outlive the player; the
 * scenario's steps may change between calls. `arguments` may be NULL. */
void dc_player_start(const dc_tool *tool, const dc_scenario *scenario, const char *arguments,
                     dc_trace *trace);

/* Pushes or pops the regions around the program. */
void dc_player_enter_regions(void);
void dc_player_leave_regions(void);

void dc_player_step(size_t index, uint32_t round);
void dc_player_finalize(void);

/* Makes the calling thread the program's thread of that number; dc_player_start() makes its caller
 * thread 0. */
void dc_player_become(uint32_t thread);
dc_lane *dc_player_lane(void);

/* A kernel or a fence, as the tool and the child behind it have seen it. */
typedef struct {
    dc_call call;
    uint64_t id, child_id;
    bool ending, child_began, child_awaits_end;
} dc_pair;

/* The one whose begin or end this thread is in, or NULL. */
dc_pair *dc_player_pair(void);

/* Keeps the first fault. */
void dc_player_note_pairing(dc_chain_pairing pairing, dc_call call);

#endif
