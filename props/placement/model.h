/* Kokkos's device selection done naively, with libc's parsers and a list in an array. It includes
 * nothing from ref/. */
#ifndef DC_ASSIGN_MODEL_H
#define DC_ASSIGN_MODEL_H

#define MODEL_STOPS (-1)
#define MODEL_BY_CHANCE (-2)

/* `version` is 40601 for 4.6.01. Both lists end with NULL. */
int model_ordinal(int version, const char *const *environment, const char *const *arguments,
                  int devices, unsigned pid);

#endif
