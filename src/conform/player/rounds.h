/* Plays the rounds of the player's list, each call on its own thread. Reproducers hold a copy. */
#ifndef DC_ROUNDS_H
#define DC_ROUNDS_H

#include "src/conform/player/player.h"

#define DC_ROUNDS_THREADS 8

enum {
    DC_IN_TURN,  /* threads wait for one another, so that the calls come in their order */
    DC_APART,    /* each thread plays all its rounds while the others wait */
    DC_TOGETHER, /* nobody waits */
};

/* Asked by each thread before each round and after the last, with how many it has played. Threads
 * that take turns cannot stop early, and ignore the answer. */
typedef bool dc_rounds_go_on(uint32_t thread, uint32_t played);

/* The caller is thread 0. `go_on` may be NULL. False, with errno set, if a thread did not start. */
bool dc_rounds_play(uint32_t rounds, uint32_t order, dc_rounds_go_on *go_on);

/* How often threads that run together have been paused so far. */
uint32_t dc_rounds_pauses(void);

#endif
