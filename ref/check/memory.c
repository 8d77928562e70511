/* foreign-memory. A device reaches another's memory only while it has enabled access to that peer,
 * which holds one way: "Peer-to-Peer Memory Access" in the CUDA C++ Programming Guide, 13.0. */
#include "ref/check/judge.h"

/* Kokkos puts a SharedAllocationHeader before a View's data, and tells tools the header's address
 * and the data's size: core/src/impl/Kokkos_SharedAlloc.hpp, and CudaSpace::impl_allocate() in
 * core/src/Cuda/Kokkos_CudaSpace.cpp, 4.6.01. */
#define HEADER_SIZE 128u

void dc_memory_forget_view(dc_check *check, uint64_t address)
{
    int entry = dc_map_find(&check->view_map, address);
    if (entry != DC_NONE)
        dc_map_remove(&check->view_map, entry);
}

/* Past the map's limit, a finding only lacks its View. */
void dc_memory_note_view(dc_check *check, uint64_t address, uint64_t size, const char *label)
{
    dc_memory_forget_view(check, address);
    int entry = dc_map_add(&check->view_map, address);
    if (entry == DC_NONE)
        return;
    check->views[entry].size = size;
    dc_label_set(&check->views[entry].label, label);
}

static uint64_t peer_key(const dc_work *work)
{
    return (uint64_t)work->type << 56 | (uint64_t)work->ordinal << 28 | work->peer;
}

void dc_memory_note_peer(dc_check *check, const dc_work *work)
{
    int entry = dc_map_find(&check->peer_map, peer_key(work));
    if (entry != DC_NONE)
        dc_map_remove(&check->peer_map, entry);
    if (work->kind == DC_WORK_PEER_ON)
        dc_map_add(&check->peer_map, peer_key(work));
}

static const dc_view *view_at(const dc_check *check, uint64_t address)
{
    int entry = dc_map_find(&check->view_map, address);
    return entry == DC_NONE ? NULL : &check->views[entry];
}

/* No kernel is given a header. Such a word is left over in the padding of a functor. */
static bool points_at_header(const dc_view *view, const dc_work *work)
{
    return view && work->size >= view->size + HEADER_SIZE &&
           work->address < work->base + HEADER_SIZE;
}

void dc_memory_judge_argument(dc_check *check, const dc_open *kernel, const dc_work *work)
{
    const dc_view *view = view_at(check, work->base);
    if (work->peer == work->ordinal || work->memory != DC_MEMORY_DEVICE ||
        dc_map_find(&check->peer_map, peer_key(work)) != DC_NONE || points_at_header(view, work))
        return;
    dc_finding finding = kernel ? dc_raise_about(kernel, DC_RULE_FOREIGN_MEMORY, work)
                                : dc_raise_about_call(DC_CALL_LAUNCH, DC_RULE_FOREIGN_MEMORY, work);
    finding.type = work->type;
    finding.owner = work->peer;
    if (!view)
        view = view_at(check, work->address);
    if (view)
        finding.view = view->label;
    dc_raise_here(check, &finding);
}
