/* The rules about ids. What Kokkos means to send is device_id() in
 * core/src/impl/Kokkos_Profiling_Interface.hpp for a kernel, and profile_fence_event() in
 * core/src/impl/Kokkos_Profiling.hpp for a fence, both of 4.6.01. */
#include "ref/check/judge.h"

#define NO_RULE DC_RULE_LIMIT

/* The release's dialect, unless the word can only be 3.6.00's. */
dc_dialect dc_judge_dialect(const dc_check *check, dc_call call, uint32_t devid)
{
    dc_dialect dialect = check->options.release.series->dialect;
    uint32_t lifted = dc_devid_lift_type(devid, call == DC_CALL_FENCE);
    bool shifted = lifted != devid && lifted >> DC_TYPE_SHIFT < DC_TYPE_COUNT;
    return shifted && dialect == DC_DIALECT_FULL ? DC_DIALECT_TYPE_IN_DEVICE : dialect;
}

dc_devid_reading dc_judge_read(const dc_check *check, dc_call call, uint32_t devid)
{
    return dc_devid_decode(dc_judge_dialect(check, call, devid), devid, call == DC_CALL_FENCE);
}

static void raise_expecting(dc_check *check, const dc_open *open, dc_rule rule, int64_t expected)
{
    dc_finding finding = dc_raise_about(open, rule, open->witnessed ? &open->work : NULL);
    finding.expected = expected;
    dc_raise_here(check, &finding);
}

static int64_t packed(uint32_t type, uint32_t device, uint32_t instance)
{
    uint32_t word;
    return dc_devid_pack((dc_devid){type, device, instance}, &word) ? (int64_t)word : DC_NONE;
}

/* type-in-device-field, and the overflows that show without a witness. */
void dc_judge_id(dc_check *check, dc_open *open)
{
    bool is_fence = open->call == DC_CALL_FENCE;
    uint32_t lifted = dc_devid_lift_type(open->devid, is_fence);
    if (dc_judge_dialect(check, open->call, open->devid) == DC_DIALECT_TYPE_IN_DEVICE) {
        if (lifted != open->devid)
            raise_expecting(check, open, DC_RULE_TYPE_IN_DEVICE_FIELD, lifted);
        return;
    }
    dc_devid id = dc_judge_read(check, open->call, open->devid).id;
    if (id.device == 0)
        return;
    /* Instances count from 1, so 0 is a counter that has carried. A release that we do not know
     * may have begun to name the device in its global fences. */
    bool carried = id.instance == 0 && (!is_fence || check->options.release.known);
    if (carried)
        dc_check_note(check, &check->totals.instances_spilt);
    /* A host backend has no device. SYCL's device -1 borrows from the type and lands on one. */
    open->faulted = carried || dc_devid_type_is_host(id.type);
    if (open->faulted)
        raise_expecting(check, open, DC_RULE_FIELD_OVERFLOW, DC_NONE);
}

/* Kokkos adds the fields up unmasked, so a device past 127 is in the id, but in the wrong field. */
static bool is_sum_of_truth(uint32_t devid, const dc_work *work)
{
    uint32_t truth = (work->type << DC_TYPE_SHIFT) + (work->ordinal << DC_DEVICE_SHIFT);
    return devid == truth + (devid & DC_INSTANCE_MAX);
}

/* For a kernel of a release that states no device, device 0 is as good as stated. */
static dc_rule rule_if_no_device_is_stated(const dc_open *open, const dc_work *work)
{
    bool is_misleading = open->call != DC_CALL_FENCE && work->ordinal != 0;
    return is_misleading ? DC_RULE_KERNEL_WITHOUT_DEVICE : NO_RULE;
}

/* The rule that an id breaks, given what the runtime did. */
static dc_rule rule_broken_by(const dc_check *check, const dc_open *open, const dc_work *work)
{
    if (is_sum_of_truth(open->devid, work))
        return work->ordinal > DC_DEVICE_MAX ? DC_RULE_FIELD_OVERFLOW : NO_RULE;

    /* 0 is "not stated": from an old release, or else from code that raises its own callbacks. */
    if (open->devid == 0 && open->call != DC_CALL_FENCE) {
        bool is_old = check->options.release.series->dialect < DC_DIALECT_NO_DEVICE;
        return is_old ? rule_if_no_device_is_stated(open, work) : NO_RULE;
    }

    dc_devid_reading read = dc_judge_read(check, open->call, open->devid);
    if (read.id.type != work->type)
        return DC_RULE_TYPE_MISMATCH;
    if (!read.states_device)
        return rule_if_no_device_is_stated(open, work);

    /* Once the instance counter has overflowed, it adds to the device. */
    bool is_carry = check->totals.instances_spilt && read.id.device > work->ordinal;
    return is_carry ? DC_RULE_FIELD_OVERFLOW : DC_RULE_DEVICE_MISMATCH;
}

/* The first rule that is broken stands, unless the named backend turns out to work after all, or
 * a layered one's work turns out to have been an earlier kernel's. */
void dc_judge_work(dc_check *check, dc_open *open)
{
    dc_rule rule = open->faulted ? NO_RULE : rule_broken_by(check, open, &open->work);
    bool refutes = open->work.type == open->id.type &&
                   (open->broken == DC_RULE_TYPE_MISMATCH ||
                    (rule == NO_RULE && !dc_work_is_native(open->id.type)));
    if (open->broken != NO_RULE && !refutes)
        return;
    open->broken = rule;
    open->breaking_work = open->work;
}

static void raise_broken(dc_check *check, const dc_open *open)
{
    const dc_work *work = &open->breaking_work;
    dc_finding finding = dc_raise_about(open, open->broken, work);
    dc_devid_reading read = dc_judge_read(check, open->call, open->devid);
    if (!read.states_instance && open->call == DC_CALL_FENCE)
        finding.expected =
            packed(work->type, 0, 0) + (read.kind == DC_KIND_DEEP_COPY_FENCE ? DC_BELOW_TYPE : 0);
    else if (open->broken != DC_RULE_FIELD_OVERFLOW)
        finding.expected = packed(work->type, work->ordinal, read.id.instance);
    dc_raise_here(check, &finding);
}

/* The witness knows better than the last kernel, whose instance may be gone. A layered runtime's
 * waits are seldom seen, and SYCL's kernels may state another instance's device. */
static int64_t device_of_fence(const dc_open *open, const dc_instance *instance)
{
    if (open->witnessed)
        return open->work.ordinal;
    bool was_witnessed = !dc_work_is_native(instance->type) && instance->ordinal != DC_NONE;
    return was_witnessed ? instance->ordinal : instance->device;
}

static void judge_fence_device(dc_check *check, const dc_open *open, const dc_instance *instance)
{
    int64_t device = device_of_fence(open, instance);
    if (dc_judge_dialect(check, open->call, open->devid) != DC_DIALECT_FULL ||
        instance->device == 0 || device <= 0)
        return;
    dc_check_note(check, &check->totals.fenced_off_device_0);
    if (open->id.device == 0)
        raise_expecting(check, open, DC_RULE_FENCE_WITHOUT_DEVICE,
                        packed(instance->type, (uint32_t)device, instance->number));
}

/* A fence on another stream is also what a new instance with an old number does. So it is only a
 * suspect, and only while the instance has a launch in flight; its next launch decides. */
static void judge_fence_stream(dc_check *check, const dc_open *open, dc_instance *instance)
{
    if (!open->witnessed || open->work.stream == 0 || instance->stream == 0 || instance->reused)
        return;
    dc_check_note(check, &check->totals.compared_streams);
    if (open->work.stream == instance->stream || !dc_instances_is_busy(check, instance))
        return;
    check->revision++;
    if (instance->suspect.count > 0) {
        instance->suspect.count++;
        return;
    }
    instance->suspect = dc_raise_about(open, DC_RULE_STREAM_MISMATCH, &open->work);
    instance->suspect.expected_stream = instance->stream;
    instance->suspect.site = dc_raise_site(check);
}

void dc_judge_suspect(dc_check *check, dc_instance *instance)
{
    if (instance->suspect.count == 0)
        return;
    if (!instance->reused)
        dc_raise_held(check, &instance->suspect);
    instance->suspect.count = 0;
    check->revision++;
}

void dc_judge_end(dc_check *check, dc_open *open)
{
    if (open->broken != NO_RULE) {
        raise_broken(check, open);
        return;
    }
    dc_instance *instance = dc_check_instance(check, open);
    if (open->call != DC_CALL_FENCE || !instance)
        return;
    /* Under another Kokkos the same number is another instance. */
    bool is_ambiguous = check->kokkos_on_gpus > 1 && !dc_devid_type_is_host(instance->type);
    if (is_ambiguous)
        dc_check_note(check, &check->totals.numbers_shared);
    if (!is_ambiguous || open->witnessed)
        judge_fence_device(check, open, instance);
    if (!is_ambiguous)
        judge_fence_stream(check, open, instance);
}
