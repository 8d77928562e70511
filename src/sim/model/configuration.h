/* The configuration of <<<...>>>, which the compiler's code pushes and a kernel's stub pops. It is
 * a stack, since an argument's value may come from another launch. */
#ifndef SIM_CONFIGURATION_H
#define SIM_CONFIGURATION_H

#include "src/sim/model/work.h"

int sim_configuration_push(sim_extent grid, sim_extent block, size_t shared, void *stream);
int sim_configuration_pop(sim_extent *grid, sim_extent *block, size_t *shared, void **stream);

#endif
