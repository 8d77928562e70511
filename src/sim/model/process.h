/* What the stand-ins need of the process that they are loaded into. */
#ifndef SIM_PROCESS_H
#define SIM_PROCESS_H

#include <stddef.h>

/* One lock for all of a library's state. A fork waits for it. It is never held while the program's
 * code or a profiler's runs. */
void sim_lock(void);
void sim_unlock(void);

/* Memory for the stand-in's own records. These end the process when there is none. */
void *sim_zeroed(size_t size);
void *sim_resized(void *array, size_t count, size_t size);

/* Says why on standard error and ends the process with status 3, "could not check". */
_Noreturn void sim_stop(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These stop for what the node lacks, and list it in $DEVCHECK_OUT/missing-calls. Of a job's
 * processes, only the first to list a name speaks. */
_Noreturn void sim_stop_for_call(const char *call);
_Noreturn void sim_stop_for_library(const char *library);

#endif
