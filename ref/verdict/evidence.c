#include "ref/verdict/evidence.h"

#include "ref/check.h"

dc_coverage dc_evidence_coverage(dc_gap gap)
{
    switch (gap) {
    case DC_GAP_NONE:
        return DC_CHECKED;
    case DC_GAP_OTHER_COMMAND:
    case DC_GAP_NO_KOKKOS:
    case DC_GAP_NOT_ASKED_FOR:
    case DC_GAP_HOST_BACKEND:
    case DC_GAP_ONE_DEVICE:
    case DC_GAP_NO_GPU_SEEN:
    case DC_GAP_ONE_RANK:
    case DC_GAP_NO_ALLOCATION:
    case DC_GAP_ONLY_PREDICTED:
        return DC_NOT_APPLICABLE;
    case DC_GAP_NO_CALLBACKS:
    case DC_GAP_HOST_ONLY:
    case DC_GAP_NO_STREAM_WAIT:
    case DC_GAP_ONLY_DEVICE_ZERO:
    case DC_GAP_NO_GPU_WORK:
        return DC_NO_OCCASION;
    default:
        return DC_UNSEEN;
    }
}

void dc_evidence_add_backend(dc_evidence *evidence, uint32_t type, bool is_witnessed)
{
    bool is_host = dc_devid_type_is_host(type);
    evidence->has_gpu_work |= !is_host;
    /* A host backend beside a witnessed GPU is known to have launched nothing. */
    bool needs_none = type == DC_TYPE_SERIAL || type == DC_TYPE_OPENMP ||
                      (is_host && evidence->witnessed_kernels > 0);
    /* Where nothing is witnessed, the reason for that says more. */
    bool could_be_witnessed = !evidence->has_witness && dc_work_is_native(type);
    if (is_witnessed || needs_none || could_be_witnessed || evidence->has_unwitnessed_backend)
        return;
    evidence->has_unwitnessed_backend = true;
    evidence->unwitnessed_backend = type;
}

/* The oldest releases name no backend, so without a witness only a lack of GPUs rules work out.
 * A process without Kokkos has a record only because a GPU runtime loaded the checker. */
static bool may_have_used_gpu(const dc_evidence *evidence)
{
    return evidence->has_gpu_work ||
           (!evidence->has_witness && (evidence->visible_devices > 0 || !evidence->has_kokkos));
}

dc_gap dc_evidence_witness_gap(const dc_evidence *evidence)
{
    if (!may_have_used_gpu(evidence))
        return DC_GAP_NONE;
    if (evidence->has_unwitnessed_backend)
        return DC_GAP_BACKEND_UNWITNESSED;
    if (!evidence->has_witness)
        return DC_GAP_NO_WITNESS;
    if (evidence->kernels > 0 && evidence->witnessed_kernels == 0)
        return DC_GAP_NO_LAUNCH_IN_KERNEL;
    return DC_GAP_NONE;
}

static dc_gap memory_gap(const dc_evidence *evidence)
{
    if (!evidence->has_gpu_work)
        return DC_GAP_HOST_BACKEND;
    if (evidence->visible_devices < 2)
        return DC_GAP_ONE_DEVICE;
    if (evidence->has_memory_witness)
        return DC_GAP_NONE;
    return evidence->has_kokkos ? DC_GAP_MEMORY_UNWITNESSED : DC_GAP_NO_KOKKOS;
}

static dc_gap release_gap(dc_dialect dialect, unsigned needs)
{
    unsigned parts_of_id = DC_NEEDS_TYPE_IN_ID | DC_NEEDS_INSTANCES | DC_NEEDS_DEVICE_IN_ID;
    if (dialect == DC_DIALECT_ZERO && needs & parts_of_id)
        return DC_GAP_IDS_ARE_ZERO;
    if (dialect < DC_DIALECT_NO_DEVICE && needs & DC_NEEDS_INSTANCES)
        return DC_GAP_IDS_LACK_INSTANCE;
    if (dialect < DC_DIALECT_FULL && needs & DC_NEEDS_DEVICE_IN_ID)
        return DC_GAP_IDS_LACK_DEVICE;
    return DC_GAP_NONE;
}

static dc_gap occasion_gap(const dc_evidence *evidence, unsigned needs)
{
    if (needs & DC_NEEDS_STREAM_WAIT && !evidence->has_compared_streams)
        return DC_GAP_NO_STREAM_WAIT;
    if (needs & DC_NEEDS_NONZERO_DEVICE && !evidence->has_fenced_off_device_0)
        return evidence->has_gpu_work ? DC_GAP_ONLY_DEVICE_ZERO : DC_GAP_HOST_BACKEND;
    return DC_GAP_NONE;
}

dc_gap dc_evidence_gap(const dc_evidence *evidence, dc_rule rule)
{
    unsigned needs = dc_rules[rule].needs;
    if (needs & DC_NEEDS_MEMORY)
        return memory_gap(evidence);
    if (!evidence->has_kokkos)
        return DC_GAP_NO_KOKKOS;
    if (needs & DC_NEEDS_OPT_IN && !evidence->forbids_default)
        return DC_GAP_NOT_ASKED_FOR;
    if (evidence->kernels == 0 && evidence->fences == 0)
        return DC_GAP_NO_CALLBACKS;
    if (needs & DC_NEEDS_WITNESS) {
        if (evidence->has_unwitnessed_backend)
            return DC_GAP_BACKEND_UNWITNESSED;
        if (!may_have_used_gpu(evidence))
            return DC_GAP_HOST_ONLY;
        if (dc_evidence_witness_gap(evidence))
            return dc_evidence_witness_gap(evidence);
        if (evidence->kernels == 0)
            return DC_GAP_HOST_ONLY;
    }
    dc_gap gap = release_gap(evidence->dialect, needs);
    return gap ? gap : occasion_gap(evidence, needs);
}
