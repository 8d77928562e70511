/* Someone else's program: it uses the reference and the guard, with MPI or without. */
#include <stdio.h>

#if __has_include(<devcheck/guard.h>)
#include <devcheck/guard.h>
#include <devcheck/release.h>
#else
#include "ref/release.h"
#include "src/guard/guard.h"
#endif

int main(void)
{
    dc_release release;
    if (dc_release_parse("4.6", &release) != DC_OK)
        return 1;
    dc_devid id = dc_devid_decode(release.series->dialect, 0x02060001, false).id;
    printf("%s device %u\n", dc_devid_type_name(id.type), id.device);

    dc_guard guard;
#ifdef MPI_VERSION
    return dc_guard_acquire_mpi(MPI_COMM_WORLD, DC_GUARD_VERBOSE, &guard) != DC_GUARD_OK;
#else
    return dc_guard_acquire(DC_GUARD_VERBOSE, &guard) != DC_GUARD_OK;
#endif
}
