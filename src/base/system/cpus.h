/* Sets of CPUs as text, and from the system. Thread-safe. */
#ifndef DC_CPUS_H
#define DC_CPUS_H

#include <sys/types.h>

#include "ref/placement/cpus.h"

/* As "0-7,64-71"; a new string, or NULL if there is no memory. */
char *dc_cpus_spell(const dc_cpus *cpus);

/* Where a thread may run; 0 is the calling one. Empty if that cannot be told. */
dc_cpus dc_cpus_of_thread(pid_t thread);

/* Where any thread of a process may run, and how many threads it has: 0 if that cannot be told. */
dc_cpus dc_cpus_of_threads(pid_t pid, size_t *threads);

/* Fills in from sysfs whatever `around` lacks of the CPUs around a PCI device. */
void dc_cpus_around_device(const char *pci, dc_surroundings *around);

#endif
