/* What can be told from the programs that a command names, without running them. A script hides
 * what it runs, so false means only that there is no sign of it. */
#ifndef DC_RUN_PROGRAM_H
#define DC_RUN_PROGRAM_H

#include <stdbool.h>

/* Whether a word names a program, here or on PATH. */
bool dc_program_exists(const char *word);

/* Whether one of them is linked with Kokkos 3.7 or later. */
bool dc_program_has_new_kokkos(char *const *words);

/* Whether the mpirun or mpiexec among them, or else the one on PATH, is Open MPI 5 or later. */
bool dc_program_has_open_mpi_5(char *const *words);

#endif
