/* The fences that Kokkos gives a tool, one for each Kokkos in the process. All thread-safe. */
#ifndef DC_FENCES_H
#define DC_FENCES_H

#include <stdbool.h>
#include <stdint.h>

void dc_fences_add(void (*fence)(uint32_t devid));

/* One Kokkos has ended; Kokkos does not say which. */
void dc_fences_end_one(bool was_the_last);

/* False, after a message the first time, if there is no fence that may be called. */
bool dc_fences_wait(uint32_t devid, bool is_verbose);

#endif
