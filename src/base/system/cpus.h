/* Sets of CPUs. Thread-safe. */
#ifndef DC_CPUS_H
#define DC_CPUS_H

#include <stdint.h>
#include <sys/types.h>

#include "ref/status.h"

#define DC_CPUS_MAX 8192 /* Linux's own limit */

/* By the operating system's numbers, as taskset has them. */
typedef struct {
    uint64_t words[DC_CPUS_MAX / 64];
} dc_cpus;

/* Reads "0-7,64-71", with blanks anywhere between numbers, or a mask such as "0xff00".
 * DC_ERR_RANGE from DC_CPUS_MAX up. */
DC_MUST_USE dc_status dc_cpus_parse(const char *text, dc_cpus *out);

/* As "0-7,64-71"; a new string, or NULL if there is no memory. */
char *dc_cpus_spell(const dc_cpus *cpus);

void dc_cpus_add(dc_cpus *cpus, uint32_t cpu);

/* How many CPUs are in both. */
uint32_t dc_cpus_common(const dc_cpus *a, const dc_cpus *b);

/* Where a thread may run; 0 is the calling one. Empty if that cannot be told. */
dc_cpus dc_cpus_of_thread(pid_t thread);

#endif
