/* Runs the properties of real Kokkos in child processes, and shrinks a case that fails. Each
 * function returns an exit status. */
#ifndef TOUR_FUZZER_CAMPAIGN_H
#define TOUR_FUZZER_CAMPAIGN_H

#include <stdint.h>

int campaign_run(uint64_t seconds, uint64_t seed);

/* `property` is "programs" or "settings", and the file holds a tape, as any engine saves one. */
int campaign_replay(const char *property, const char *path);

#endif
