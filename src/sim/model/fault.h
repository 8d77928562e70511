/* Faults on demand. DEVCHECK_SIM_FAULT lists them with commas, and is read at each call.
 * docs/simulated-node.md says what each does. */
#ifndef SIM_FAULT_H
#define SIM_FAULT_H

#include <stdbool.h>

bool sim_fault(const char *name);
bool sim_fails(const char *call);

#endif
