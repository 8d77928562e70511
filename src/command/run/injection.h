/* Injection: the variables by which each GPU runtime loads the checker as it starts, so that
 * programs without Kokkos are seen. Nothing is preloaded, and a process that starts no GPU runtime
 * loads nothing. For a process with one thread. */
#ifndef DC_RUN_INJECTION_H
#define DC_RUN_INJECTION_H

#include "src/inprocess/runtime/runtime.h"

/* Sets those of every row of the table of runtimes. What the user had there keeps working. */
void dc_injection_prepare(const char *checker, char *const *words);

/* Sets one, or says why it does not. */
void dc_injection_set(const dc_injection_variable *variable, const char *checker,
                      char *const *words);

#endif
