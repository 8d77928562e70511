/* Sets of CPUs as Linux lists them, "0-15,64-79", with libc alone. Each function returns the text,
 * or NULL if it cannot be told. Thread-safe. */
#ifndef DC_CHECKER_CPUS_H
#define DC_CHECKER_CPUS_H

typedef struct {
    char text[4096];
} dc_cpu_list;

/* Where any thread of this process may run. OpenMP may have bound the calling one to one core.
 * The caller frees it. */
char *dc_cpus_of_process(void);

/* How many threads this process has, or -1. */
long dc_cpus_count_threads(void);

/* Those next to a PCI device; `sysfs` is where that file system is mounted. */
const char *dc_cpus_near(const char *sysfs, const char *pci, dc_cpu_list *out);

/* Those on the socket of the first of `cpus`. */
const char *dc_cpus_of_package(const char *sysfs, const dc_cpu_list *cpus, dc_cpu_list *out);

#endif
