/* The state of the process that a tool is loaded into. For one thread. Reproducers hold a copy. */
#ifndef DC_HOST_H
#define DC_HOST_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool rand, locale, directory, signals;
} dc_host_changes;

/* Call before the tool is loaded. Seeds rand(). */
void dc_host_remember(void);

/* Marks the parts that differ now, and changes none of them. */
void dc_host_compare(dc_host_changes *changed);

/* Bytes of private memory that are mapped and not free in the heap. A buffer that was set aside at
 * start-up counts in full from then on, so filling it does not look like growth. */
uint64_t dc_host_memory(void);

/* Makes the working directory one that this process cannot write, even if it runs as root.
 * False if it still can. */
bool dc_host_lock_directory(void);

/* Whether an id has been passed here before, or one that equals it modulo 2^26. Thread-safe. */
bool dc_host_id_repeats(uint64_t id);

#endif
