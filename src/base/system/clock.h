#ifndef DC_CLOCK_H
#define DC_CLOCK_H

#include <time.h>

/* 0 if the clock cannot be read. Thread-safe. */
static inline double dc_clock_seconds(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) ? 0 : (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
