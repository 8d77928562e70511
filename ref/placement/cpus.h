/* Sets of CPUs, and how far they are from a GPU. All pure. */
#ifndef DC_PLACEMENT_CPUS_H
#define DC_PLACEMENT_CPUS_H

#include <stdbool.h>
#include <stdint.h>

#include "ref/status.h"

#define DC_CPUS_MAX 8192 /* Linux's own limit */

/* By the operating system's numbers, as taskset has them. */
typedef struct {
    uint64_t words[DC_CPUS_MAX / 64];
} dc_cpus;

/* Reads "0-7,64-71", with blanks anywhere between numbers, or a mask such as "0xff00": the list
 * and mask formats of cpuset(7). DC_ERR_RANGE from DC_CPUS_MAX up. */
DC_MUST_USE dc_status dc_cpus_parse(const char *text, dc_cpus *out);

void dc_cpus_add(dc_cpus *cpus, uint32_t cpu);
bool dc_cpus_has(const dc_cpus *cpus, uint32_t cpu);

/* How many CPUs are in both. */
uint32_t dc_cpus_common(const dc_cpus *a, const dc_cpus *b);

/* Nearest first. */
typedef enum {
    DC_BESIDE,        /* most of the rank's CPUs are next to the GPU */
    DC_PARTLY_BESIDE, /* some are */
    DC_SAME_PACKAGE,
    DC_ELSEWHERE
} dc_distance;

typedef struct {
    dc_cpus beside, package;
} dc_surroundings;

dc_distance dc_cpus_distance(const dc_cpus *rank, const dc_surroundings *gpu);

#endif
