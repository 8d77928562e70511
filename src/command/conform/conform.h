/* `devcheck conform`: plays Kokkos against a tool library. For a process with one thread. */
#ifndef DC_CONFORM_H
#define DC_CONFORM_H

#include "src/command/conform/scenario.h"
#include "src/command/verdict/verdict.h"

typedef struct {
    const char *tool;   /* as the user named it */
    dc_subject subject; /* but for its path */
    dc_release release;
    bool older_releases_too;
    uint64_t seed;
    uint32_t seconds;        /* for drawn scenarios; 0 for a fixed number of them */
    uint32_t timeout;        /* seconds that one callback may take */
    const char *replay_path; /* play only this file; or NULL */
    const char *out_directory;
} dc_conform_request;

/* Fills in `verdict`, and concludes it. DC_EXIT_USAGE comes after a message. */
dc_exit dc_conform(const dc_conform_request *request, dc_verdict *verdict);

#endif
