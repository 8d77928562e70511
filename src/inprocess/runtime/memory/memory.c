#include "src/inprocess/runtime/memory/memory.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "src/base/text/hash.h"
#include "src/inprocess/runtime/memory/graphs.h"
#include "src/inprocess/runtime/memory/lock.h"
#include "src/inprocess/runtime/source.h"

#define FUNCTOR_MAX (1 << 20)
#define KOKKOS_HEADER_SIZE 128 /* SharedAllocationHeader, which a View's data follows */
#define SMALL_INTEGER (1 << 20)
#define HARMLESS_WORDS 4093

/* CU_LAUNCH_PARAM_* in cuda.h and HIP_LAUNCH_PARAM_* in hip_runtime_api.h, which agree on these. */
#define EXTRA_BUFFER ((void *)1)
#define EXTRA_SIZE ((void *)2)

typedef struct {
    uint64_t destination, size;
    const char *source;
    bool is_from_host;
} copy;

static _Thread_local copy last_copy;

/* Words that led to no other device spare later launches the lock, until more is allocated. Each is
 * mixed with the launch's device and the count of allocations. */
static _Atomic uint64_t harmless[HARMLESS_WORDS];

static atomic_bool shares_pools[DC_GPUS_MAX];

enum {
    PEER_UNSEEN,
    PEER_SEEN,
    PEER_ON_UNREPORTED
};
static atomic_uchar peers[DC_GPUS_MAX][DC_GPUS_MAX];

typedef struct {
    const dc_work *launch;
    const void *graph;
    dc_peer_query *is_peer;
    uint64_t salt, last_reported;
} reading;

void dc_memory_allocated(const dc_work *where, uint64_t base, uint64_t size, dc_memory memory,
                         bool is_pooled)
{
    if (!base || !size)
        return;
    dc_allocations_add(
        &(dc_memory_block){base, size, where->type, where->ordinal, memory, is_pooled});
    dc_work work = *where;
    work.kind = DC_WORK_ALLOCATE;
    work.address = work.base = base;
    work.size = size;
    work.memory = memory;
    dc_source_report(&work);
    if (!dc_memory_is_known())
        dc_source_count_unread(where->type);
}

void dc_memory_freeing(uint64_t base, uint64_t stream)
{
    dc_memory_block freed;
    if (base && dc_allocations_remove(base, &freed))
        dc_source_report(&(dc_work){.kind = DC_WORK_FREE,
                                    .type = freed.type,
                                    .ordinal = freed.ordinal,
                                    .stream = stream,
                                    .address = base,
                                    .base = base,
                                    .size = freed.size,
                                    .memory = freed.memory});
}

void dc_memory_peer_changed(const dc_work *change, bool may_report)
{
    if (change->ordinal >= DC_GPUS_MAX || change->peer >= DC_GPUS_MAX)
        return;
    bool is_reported = may_report && dc_source_report(change);
    peers[change->ordinal][change->peer] =
        is_reported || change->kind == DC_WORK_PEER_OFF ? PEER_SEEN : PEER_ON_UNREPORTED;
}

void dc_memory_forget(uint32_t type)
{
    dc_allocations_forget(type, DC_EVERY_DEVICE);
    dc_graphs_forget_all();
    for (size_t ordinal = 0; ordinal < DC_GPUS_MAX; ordinal++)
        for (size_t peer = 0; peer < DC_GPUS_MAX; peer++)
            if (peers[ordinal][peer] == PEER_SEEN)
                peers[ordinal][peer] = PEER_UNSEEN;
}

void dc_memory_share_pools(uint32_t ordinal)
{
    if (ordinal < DC_GPUS_MAX)
        shares_pools[ordinal] = true;
}

void dc_memory_copied(uint64_t destination, const void *source, uint64_t size, bool is_from_host)
{
    last_copy = (copy){destination, size, source, is_from_host};
}

static bool find_elsewhere(const dc_work *launch, uint64_t address, dc_memory_block *out)
{
    return launch->ordinal < DC_GPUS_MAX && dc_allocations_find(address, out) &&
           out->memory == DC_MEMORY_DEVICE && out->type == launch->type &&
           out->ordinal != launch->ordinal && !(out->is_pooled && shares_pools[launch->ordinal]);
}

static void report(const dc_work *launch, uint64_t address, const dc_memory_block *in,
                   dc_peer_query *is_peer)
{
    dc_work work = *launch;
    work.peer = in->ordinal;
    work.kind = DC_WORK_PEER_ON;
    unsigned char known = peers[work.ordinal][work.peer];
    if (known == PEER_ON_UNREPORTED ||
        (known == PEER_UNSEEN && is_peer(work.ordinal, work.peer, address)))
        dc_memory_peer_changed(&work, true);
    work.kind = DC_WORK_ARGUMENT;
    work.address = address;
    work.base = in->base;
    work.size = in->size;
    work.memory = DC_MEMORY_DEVICE;
    dc_source_report(&work);
}

/* Padding keeps what the stack held before. An int, a char or a flag that was written over the low
 * end of an old pointer gives a word that may still lead into an allocation. */
static bool looks_like_padding(uint64_t word, const dc_memory_block *in)
{
    uint32_t low_half = (uint32_t)word;
    if (word == in->base || word == in->base + KOKKOS_HEADER_SIZE)
        return low_half == 0;
    return low_half < SMALL_INTEGER || low_half > UINT32_MAX - SMALL_INTEGER || word % 4 != 0;
}

static void read_word(reading *state, uint64_t word)
{
    /* Counts, indices and most floating-point numbers are no addresses. */
    if (word <= UINT32_MAX || word >> 57 || word == state->last_reported)
        return;
    uint64_t mixed = word ^ state->salt;
    _Atomic uint64_t *known = &harmless[mixed % HARMLESS_WORDS];
    if (*known == mixed)
        return;
    dc_memory_block in;
    if (!find_elsewhere(state->launch, word, &in) || looks_like_padding(word, &in)) {
        *known = mixed;
        return;
    }
    state->last_reported = word;
    if (state->graph)
        dc_graphs_note(state->graph, (dc_graph_argument){state->launch->ordinal, word});
    else
        report(state->launch, word, &in, state->is_peer);
}

static void read_bytes(reading *state, const char *bytes, size_t size)
{
    for (uint64_t word, at = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        read_word(state, word);
    }
}

/* Through the system, since the source may be a device's memory or have been unmapped. */
static bool read_copy(reading *state, const copy *staged)
{
    char part[1024];
    int callers_errno = errno;
    bool is_read = true;
    pid_t self = getpid();
    for (uint64_t at = 0; at < staged->size; at += sizeof part) {
        size_t size = staged->size - at < sizeof part ? staged->size - at : sizeof part;
        struct iovec to = {part, size}, from = {(char *)staged->source + at, size};
        ssize_t got = process_vm_readv(self, &to, 1, &from, 1, 0);
        if (got < 0) {
            is_read = errno == EFAULT; /* then it was no functor */
            break;
        }
        read_bytes(state, part, (size_t)got);
    }
    errno = callers_errno;
    return is_read;
}

/* Kokkos_Cuda_KernelLaunch.hpp and Kokkos_HIP_KernelLaunch.hpp, invoke_kernel: with the functor in
 * constant memory the kernel has no parameter, and in global memory only the copy's address. */
static bool is_functor_of(const copy *staged, const dc_kernel_arguments *arguments)
{
    const dc_layout *layout = arguments->layout;
    dc_memory_block known;
    if (staged->size == 0 || staged->size > FUNCTOR_MAX)
        return false;
    if (layout->count == 0)
        return staged->is_from_host && !dc_allocations_find(staged->destination, &known);
    return layout->count == 1 && layout->sizes[0] == sizeof staged->destination &&
           !memcmp(arguments->values[0], &staged->destination, sizeof staged->destination) &&
           !(dc_allocations_find((uintptr_t)staged->source, &known) &&
             known.memory != DC_MEMORY_PINNED);
}

static bool read_extra(reading *state, void *const *extra)
{
    const char *buffer = NULL;
    const size_t *size = NULL;
    for (; *extra == EXTRA_BUFFER || *extra == EXTRA_SIZE; extra += 2) {
        if (*extra == EXTRA_BUFFER)
            buffer = extra[1];
        else
            size = extra[1];
    }
    if (buffer && size)
        read_bytes(state, buffer, *size);
    return buffer && size;
}

static bool read_arguments(reading *state, const dc_kernel_arguments *arguments, const copy *staged)
{
    const dc_layout *layout = arguments->layout;
    if (!arguments->values && arguments->extra)
        return read_extra(state, arguments->extra);
    if (!layout || (layout->count > 0 && !arguments->values))
        return false;
    for (size_t i = 0; i < layout->count; i++)
        read_bytes(state, arguments->values[i], layout->sizes[i]);
    return !is_functor_of(staged, arguments) || read_copy(state, staged);
}

void dc_memory_read_kernel(const dc_work *launch, const dc_kernel_arguments *arguments,
                           dc_peer_query *is_peer)
{
    reading state = {.launch = launch,
                     .graph = arguments->graph,
                     .is_peer = is_peer,
                     .salt = (dc_allocations_added() * DC_GPUS_MAX + launch->ordinal) *
                             DC_HASH_MULTIPLIER};
    copy staged = last_copy;
    last_copy.size = 0;
    if (!read_arguments(&state, arguments, &staged) || !dc_memory_is_known())
        dc_source_count_unread(launch->type);
}

void dc_memory_read_graph(const dc_work *launch, const void *graph, dc_peer_query *is_peer)
{
    dc_graph_argument argument;
    for (size_t i = 0; dc_graphs_argument(graph, i, &argument); i++) {
        dc_work kernel = *launch;
        dc_memory_block in;
        kernel.ordinal = argument.ordinal;
        if (find_elsewhere(&kernel, argument.address, &in))
            report(&kernel, argument.address, &in, is_peer);
    }
}

void dc_memory_graphs_changed(uint32_t type)
{
    dc_graphs_forget_all();
    if (dc_allocations_lie_apart())
        dc_source_count_unread(type);
}
