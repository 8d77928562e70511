/* The device guard: gives each rank of a node its own GPU, or refuses on all ranks together.
 *
 *     MPI_Init(&argc, &argv);
 *     dc_guard guard;
 *     if (dc_guard_acquire_mpi(MPI_COMM_WORLD, DC_GUARD_VERBOSE, &guard) != DC_GUARD_OK) {
 *         MPI_Finalize();
 *         return 1;
 *     }
 *     if (guard.ordinal >= 0)
 *         kokkos_settings.set_device_id(guard.ordinal);
 *
 * C11 or C++; link libdevcheck_guard.a, with -ldl. The MPI calls are in this header, so one library
 * serves every MPI and none. They appear wherever <mpi.h> can be found, unless DC_GUARD_NO_MPI is
 * defined. Any thread may call; the device becomes current in the calling thread only. */
#ifndef DC_GUARD_H
#define DC_GUARD_H

#include <stdbool.h>
#include <stddef.h>

#if !defined(DC_GUARD_NO_MPI) && defined(__has_include)
#if __has_include(<mpi.h>)
#include <mpi.h>
#endif
#endif

#ifdef __GNUC__
#define DC_GUARD_MUST_USE __attribute__((warn_unused_result))
#else
#define DC_GUARD_MUST_USE
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The values are fixed. */
typedef enum {
    DC_GUARD_OK = 0,
    DC_GUARD_TOO_MANY_RANKS = 1, /* two ranks would share a GPU, or one is left without */
    DC_GUARD_NO_GPU = 2,         /* only under DC_GUARD_NEED_GPU */
    DC_GUARD_BAD_SETTING = 3,    /* GPU_NOCONSTRAIN is no integer, or CTest's id is no GPU */
    DC_GUARD_HELD = 4,           /* a process has its guard already */
    DC_GUARD_FAILED = 5          /* memory, MPI or the GPU's runtime failed */
} dc_guard_status;

/* Flags, to be joined with |. */
enum {
    DC_GUARD_VERBOSE = 1,      /* each rank prints its ranks and device on standard error */
    DC_GUARD_SILENT = 2,       /* no refusal or warning is printed */
    DC_GUARD_NEED_GPU = 4,     /* a node without a GPU is refused */
    DC_GUARD_SHARE = 8,        /* as if GPU_NOCONSTRAIN=1 */
    DC_GUARD_WORLD_OF_ONE = 16 /* MPI_COMM_WORLD has one rank; dc_guard_acquire_mpi sets this */
};

typedef struct {
    int world_rank, local_rank;
    int local_size;   /* the ranks on this node; 0 if nothing tells */
    int ordinal;      /* for cudaSetDevice, hipSetDevice or Kokkos; -1 without a GPU */
    int device_count; /* the GPUs that this rank sees */
    int sharers;      /* the other ranks that are known to use the same GPU */
    char uuid[48], pci[16];
} dc_guard;

/* For a program without MPI, which takes its ranks from the launcher's variables, or else is rank
 * 0 and takes a GPU that no other guard or `devcheck bind` has. *out is untouched on failure, here
 * and below. */
DC_GUARD_MUST_USE dc_guard_status dc_guard_acquire(unsigned flags, dc_guard *out);

/* Before MPI_Init, for an MPI that settles on a device as it starts: selects by the launcher's
 * variables, and returns the ordinal, or -1 if there is no GPU or nothing to go by. It never
 * refuses, which would leave the other ranks waiting. Follow it with dc_guard_acquire_mpi. */
int dc_guard_preselect(void);

/* Why the calling thread's last attempt was refused, the same on all ranks; "" if it was not. */
const char *dc_guard_message(void);

/* Lets the process take a guard again. The device stays current. Not collective. */
void dc_guard_release(void);

/* The ranks that decide together. Each function is collective, and false if it failed. */
typedef struct {
    int world_rank, local_rank, local_size;
    void *context;
    bool (*least)(void *context, int *value);                             /* over all ranks */
    bool (*broadcast)(void *context, void *bytes, int size, int root);    /* to all ranks */
    bool (*gather)(void *context, const void *mine, int size, void *all); /* within the node */
} dc_guard_team;

/* What dc_guard_acquire_mpi calls; other ways of passing messages can too. NULL stands for a team
 * that could not be formed. */
DC_GUARD_MUST_USE dc_guard_status dc_guard_acquire_team(const dc_guard_team *team, unsigned flags,
                                                        dc_guard *out);

#if !defined(DC_GUARD_NO_MPI) && defined(MPI_VERSION)

typedef struct {
    MPI_Comm all, node;
} dc_guard_mpi;

static inline bool dc_guard_mpi_least(void *context, int *value)
{
    int mine = *value;
    MPI_Comm all = ((dc_guard_mpi *)context)->all;
    return MPI_Allreduce(&mine, value, 1, MPI_INT, MPI_MIN, all) == MPI_SUCCESS;
}

static inline bool dc_guard_mpi_broadcast(void *context, void *bytes, int size, int root)
{
    return MPI_Bcast(bytes, size, MPI_BYTE, root, ((dc_guard_mpi *)context)->all) == MPI_SUCCESS;
}

static inline bool dc_guard_mpi_gather(void *context, const void *mine, int size, void *all)
{
    MPI_Comm node = ((dc_guard_mpi *)context)->node;
    return MPI_Allgather(mine, size, MPI_BYTE, all, size, MPI_BYTE, node) == MPI_SUCCESS;
}

/* Collective over `comm`, which should hold every rank that uses a GPU. All get the same status,
 * whichever rank had the trouble. Where MPI is not running, it is dc_guard_acquire. */
DC_GUARD_MUST_USE static inline dc_guard_status dc_guard_acquire_mpi(MPI_Comm comm, unsigned flags,
                                                                     dc_guard *out)
{
    int started = 0, finished = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finished);
    if (!started || finished)
        return dc_guard_acquire(flags, out);

    dc_guard_mpi mpi = {comm, MPI_COMM_NULL};
    if (MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &mpi.node) != MPI_SUCCESS)
        return dc_guard_acquire_team(NULL, flags, out);
    dc_guard_team team = {
        0, 0, 1, &mpi, dc_guard_mpi_least, dc_guard_mpi_broadcast, dc_guard_mpi_gather};
    MPI_Comm_rank(comm, &team.world_rank);
    MPI_Comm_rank(mpi.node, &team.local_rank);
    MPI_Comm_size(mpi.node, &team.local_size);
    int world_size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    if (world_size == 1)
        flags |= DC_GUARD_WORLD_OF_ONE;
    dc_guard_status status = dc_guard_acquire_team(&team, flags, out);
    MPI_Comm_free(&mpi.node);
    return status;
}

#endif

#ifdef __cplusplus
}
#endif
#endif
