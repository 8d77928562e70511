/* What a Kokkos release takes from its flags and variables: the first half of assign.h. Pure. */
#ifndef DC_REQUEST_H
#define DC_REQUEST_H

#include "process.h"
#include "reason.h"
#include "release.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *setting; /* the entry or flag; NULL if none asks */
    int32_t value;
} dc_asked;

typedef struct {
    dc_asked id, count, skip;
    dc_asked random; /* from 3.7, 1 for `random` and 0 for `mpi_rank`; before, how many devices */
} dc_request;

dc_request dc_request_read(dc_release release, const dc_process *process, dc_reasons *reasons);

#ifdef __cplusplus
}
#endif
#endif
