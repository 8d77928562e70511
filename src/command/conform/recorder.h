/* Takes the notes of a child process, as the player's observer. */
#ifndef DC_RECORDER_H
#define DC_RECORDER_H

#include "src/command/conform/notes.h"

/* Makes the caller thread 0. The pointers must outlive the process. */
void dc_recorder_start(const dc_scenario *scenario, dc_notes *notes);

dc_player_observer dc_recorder_observe;

/* Ends a long run early if the tool is slow, or once racing threads have had enough chances to
 * collide. */
void dc_recorder_start_rounds(void);
dc_rounds_go_on dc_recorder_go_on;

dc_thread_notes *dc_recorder_thread(void);

/* The kernel or fence whose begin or end this thread is in, or NULL. */
dc_pair *dc_recorder_pair(void);

/* Keeps the first fault. */
void dc_recorder_note_pair(dc_pair_fault fault, dc_call call);

#endif
