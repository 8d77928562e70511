/* Shared by the two parts of libdevcheck_sim.so. */
#ifndef SIM_LOADER_H
#define SIM_LOADER_H

#include <limits.h>
#include <link.h>
#include <stdbool.h>

/* Whether `name`, a file's name or path, is some version of the library `stem`. */
bool sim_loader_is_library(const char *name, const char *stem);

/* The stand-in for that library, if there is one. */
bool sim_loader_stand_in(const char *name, char path[PATH_MAX]);

/* For an object that is mapped and not yet relocated. Stops a program whose kernels are for another
 * runtime. A call that is newer than the stand-in's list is bound to code that names it when it is
 * made, where the loader would have refused the whole object. */
void sim_loader_check_imports(const struct link_map *object);

#endif
