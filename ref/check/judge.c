#include "ref/check/judge.h"

static dc_finding finding_about(const dc_open *open, dc_rule rule)
{
    return (dc_finding){.rule = rule,
                        .count = 1,
                        .call = open->call,
                        .reported = open->devid,
                        .expected = DC_NONE,
                        .ordinal = open->witnessed ? (int64_t)open->work.ordinal : DC_NONE,
                        .stream = open->witnessed ? open->work.stream : 0,
                        .label = open->label};
}

static void raise_finding(dc_check *check, const dc_finding *finding)
{
    check->news |= dc_findings_add(&check->findings, finding);
}

static void raise_expecting(dc_check *check, const dc_open *open, dc_rule rule, int64_t expected)
{
    dc_finding finding = finding_about(open, rule);
    finding.expected = expected;
    raise_finding(check, &finding);
}

static int64_t packed(uint32_t type, uint32_t device, uint32_t instance)
{
    uint32_t word;
    return dc_devid_pack((dc_devid){type, device, instance}, &word) ? (int64_t)word : DC_NONE;
}

/* type-in-device-field, and the overflows that show without a witness. */
bool dc_judge_id(dc_check *check, dc_open *open)
{
    bool is_fence = open->call == DC_CALL_FENCE;
    uint32_t lifted = dc_devid_lift_type(open->devid, is_fence);
    if (dc_judge_dialect(check, open->call, open->devid) == DC_DIALECT_TYPE_IN_DEVICE) {
        if (lifted != open->devid)
            raise_expecting(check, open, DC_RULE_TYPE_IN_DEVICE_FIELD, lifted);
        return lifted == open->devid;
    }
    dc_devid id = dc_judge_read(check, open->call, open->devid).id;
    if (id.device == 0)
        return true;
    /* Instances count from 1, so 0 is a counter that has carried. A release that we do not know
     * may have begun to name the device in its global fences. */
    bool carried = id.instance == 0 && (!is_fence || check->options.release.known);
    check->totals.instances_spilt |= carried;
    /* A host backend has no device. SYCL's device -1 borrows from the type and lands on one. */
    open->faulted = carried || dc_devid_type_is_host(id.type);
    if (open->faulted)
        raise_expecting(check, open, DC_RULE_FIELD_OVERFLOW, DC_NONE);
    return !open->faulted;
}

static bool is_made_for_a_tool(const char *label)
{
    return strstr(label, "Kokkos Profile Tool Fence") || strstr(label, "Tool Requested Fence");
}

void dc_judge_default_instance(dc_check *check, const dc_thread *thread, const dc_open *open,
                               const char *label)
{
    dc_dialect dialect = check->options.release.series->dialect;
    dc_devid_reading read = dc_judge_read(check, open->call, open->devid);
    if (dialect < DC_DIALECT_NO_DEVICE || !read.states_instance || open->faulted)
        return;
    bool counts_from_0 = read.id.type == DC_TYPE_HPX && dialect == DC_DIALECT_NO_DEVICE;
    if (read.id.instance != (counts_from_0 ? 0 : DC_DEFAULT_INSTANCE))
        return;
    /* Beside a GPU, the host's work holds up no stream, and its id cannot be avoided. */
    if (check->options.gpu_build && dc_devid_type_is_host(read.id.type))
        return;
    if (check->options.forbidden_region && thread->forbidden_depth == 0)
        return;
    if (open->call == DC_CALL_FENCE && is_made_for_a_tool(label))
        return;
    dc_finding finding = finding_about(open, DC_RULE_DEFAULT_INSTANCE);
    uint64_t named = thread->depth < DC_REGION_NAMES ? thread->depth : DC_REGION_NAMES;
    if (thread->regions && named > 0)
        finding.region = thread->regions[named - 1];
    raise_finding(check, &finding);
}

/* The rule that an id breaks, given what the runtime did; DC_RULE_COUNT for none. */
static dc_rule rule_broken_by(const dc_check *check, const dc_open *open, const dc_work *work)
{
    uint32_t truth = (work->type << DC_TYPE_SHIFT) + (work->ordinal << DC_DEVICE_SHIFT);
    if (open->devid == truth + (open->devid & DC_INSTANCE_MAX))
        return work->ordinal > DC_DEVICE_MAX ? DC_RULE_FIELD_OVERFLOW : DC_RULE_COUNT;
    dc_devid_reading read = dc_judge_read(check, open->call, open->devid);
    uint32_t type = read.id.type;
    /* Old releases, and code that raises its own callbacks, send 0 for "not stated". */
    if (open->devid == 0 && open->call != DC_CALL_FENCE) {
        bool old = check->options.release.series->dialect < DC_DIALECT_NO_DEVICE;
        return old && work->ordinal != 0 ? DC_RULE_KERNEL_WITHOUT_DEVICE : DC_RULE_COUNT;
    }
    /* SYCL, OpenMPTarget and OpenACC work through these runtimes, but number devices otherwise. */
    if (type != DC_TYPE_CUDA && type != DC_TYPE_HIP && !dc_devid_type_is_host(type))
        return DC_RULE_COUNT;
    if (type != work->type)
        return DC_RULE_TYPE_MISMATCH;
    if (!read.states_device)
        return open->call == DC_CALL_FENCE || work->ordinal == 0 ? DC_RULE_COUNT
                                                                 : DC_RULE_KERNEL_WITHOUT_DEVICE;
    bool spilt = check->totals.instances_spilt && read.id.device > work->ordinal;
    return spilt ? DC_RULE_FIELD_OVERFLOW : DC_RULE_DEVICE_MISMATCH;
}

void dc_judge_work(dc_check *check, dc_open *open)
{
    const dc_work *work = &open->work;
    dc_rule rule = open->faulted ? DC_RULE_COUNT : rule_broken_by(check, open, work);
    if (rule == DC_RULE_COUNT)
        return;
    open->faulted = true;
    dc_finding finding = finding_about(open, rule);
    dc_devid_reading read = dc_judge_read(check, open->call, open->devid);
    if (!read.states_instance && open->call == DC_CALL_FENCE)
        finding.expected =
            packed(work->type, 0, 0) + (read.kind == DC_KIND_DEEP_COPY_FENCE ? DC_BELOW_TYPE : 0);
    else if (rule != DC_RULE_FIELD_OVERFLOW)
        finding.expected = packed(work->type, work->ordinal, read.id.instance);
    raise_finding(check, &finding);
}

static void judge_fence_device(dc_check *check, const dc_open *open)
{
    const dc_instance *instance = open->instance;
    if (dc_judge_dialect(check, open->call, open->devid) != DC_DIALECT_FULL ||
        dc_devid_unpack(open->devid).device != 0 || instance->device == 0)
        return;
    /* The witness knows better than the last kernel, whose instance may be gone. */
    int64_t device = open->witnessed ? (int64_t)open->work.ordinal : instance->device;
    if (device > 0)
        raise_expecting(check, open, DC_RULE_FENCE_WITHOUT_DEVICE,
                        packed(instance->type, (uint32_t)device, instance->number));
}

/* A fence on another stream is also what a new instance with an old number does. So it is only a
 * suspect, and only while the instance has a launch in flight; its next launch decides. */
static void judge_fence_stream(const dc_open *open)
{
    dc_instance *instance = open->instance;
    if (!open->witnessed || !instance->busy || instance->reused || open->work.stream == 0 ||
        open->work.stream == instance->stream)
        return;
    if (instance->suspect.count > 0) {
        instance->suspect.count++;
        return;
    }
    instance->suspect = finding_about(open, DC_RULE_STREAM_MISMATCH);
    instance->suspect.expected_stream = instance->stream;
}

void dc_judge_suspect(dc_check *check, dc_instance *instance)
{
    if (instance->suspect.count > 0 && !instance->reused)
        raise_finding(check, &instance->suspect);
    instance->suspect.count = 0;
}

static void raise_unpaired(dc_check *check, const dc_open *open, dc_pairing pairing)
{
    dc_finding finding = finding_about(open, DC_RULE_UNPAIRED_EVENT);
    finding.pairing = pairing;
    raise_finding(check, &finding);
}

void dc_judge_end(dc_check *check, const dc_open *open, dc_call call)
{
    if (open->call != call)
        raise_unpaired(check, open, DC_WRONG_KIND);
    if (open->call == DC_CALL_FENCE && open->instance && !open->faulted) {
        judge_fence_device(check, open);
        judge_fence_stream(open);
    }
}

void dc_judge_stray_end(dc_check *check, dc_call call, uint64_t handle)
{
    if (handle != DC_UNTRACKED || !check->totals.too_many_open)
        raise_unpaired(check, &(dc_open){.call = call}, DC_NO_BEGIN);
}

void dc_judge_never_ended(dc_check *check, const dc_open *open)
{
    raise_unpaired(check, open, DC_NEVER_ENDED);
}
