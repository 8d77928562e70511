/* Faults on demand. DEVCHECK_SIM_FAULT lists them with commas, and is read at each call:
 *
 *   wrong-device      created streams, and so their launches, are on the next device
 *   wrong-current     choosing a device chooses the next
 *   wrong-memory      allocations are on the next device
 *   lost-launch       launches succeed and run nothing
 *   subscriber-taken  another profiler holds CUPTI
 *   fail:CALL         that vendor call fails; fail:launch for every kind of launch */
#ifndef SIM_FAULT_H
#define SIM_FAULT_H

#include <stdbool.h>

bool sim_fault(const char *name);
bool sim_fails(const char *call);

#endif
