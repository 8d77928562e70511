/* The checker as a state machine. A generated program on several devices and threads is played
 * with the ids that a flawless Kokkos would send, computed here by plain arithmetic, and with a
 * witness that sees the truth. */
#include "ref/check.h"
#include "src/conform/program/draw.h"

#define NO_FAULT DC_ID_RULE_COUNT

typedef struct {
    dc_program program;
    dc_thread threads[DC_THREADS_MAX];
    uint64_t handles[DC_STEPS_MAX];
    bool witnessed;
    dc_rule fault;
    size_t victim; /* the step that gets it */
    uint32_t variant;
} play;

static dc_check check; /* too large for the stack; each case starts it anew */

static uint32_t word(uint32_t type, uint32_t device, uint32_t instance)
{
    return (type * 128 + device) * 131072 + instance;
}

static uint32_t flawless_id(const dc_step *step)
{
    if (step->id_kind == DC_KIND_GLOBAL_FENCE)
        return word(step->truth.type, 0, 0);
    if (step->id_kind == DC_KIND_DEEP_COPY_FENCE)
        return word(step->truth.type, 127, 131071);
    return word(step->truth.type, step->truth.device, step->truth.instance);
}

static bool is_watched(const dc_step *step)
{
    return step->truth.type == 2 || step->truth.type == 3;
}

static bool can_carry(const play *p, size_t index)
{
    const dc_step *step = &p->program.steps[index];
    if (step->kind != DC_STEP_BEGIN)
        return false;
    if (p->fault == DC_RULE_UNPAIRED_EVENT)
        return true;
    if (step->id_kind != DC_KIND_KERNEL || !is_watched(step) || step->truth.instance == 131071)
        return false;
    if (p->fault == DC_RULE_FENCE_WITHOUT_DEVICE || p->fault == DC_RULE_KERNEL_WITHOUT_DEVICE)
        return step->truth.device != 0;
    if (p->fault == DC_RULE_TYPE_IN_DEVICE_FIELD)
        return step->truth.device == 0 || !p->witnessed;
    if (p->fault == DC_RULE_FIELD_OVERFLOW)
        return step->truth.device < 127;
    return p->fault != DC_RULE_DEFAULT_INSTANCE || step->truth.instance == 1;
}

static uint64_t send(play *p, const dc_step *step, dc_event event)
{
    return dc_check_event(&check, &p->threads[step->thread], &event);
}

static void work(play *p, const dc_step *step, dc_work done)
{
    if (p->witnessed && is_watched(step))
        send(p, step, (dc_event){DC_EVENT_WORK, .work = done});
}

static dc_work work_of(const dc_step *step)
{
    dc_work_kind kind = step->id_kind == DC_KIND_KERNEL         ? DC_WORK_LAUNCH
                        : step->id_kind == DC_KIND_GLOBAL_FENCE ? DC_WORK_DEVICE_WAIT
                                                                : DC_WORK_STREAM_WAIT;
    uint64_t stream = kind == DC_WORK_DEVICE_WAIT ? 0 : 1000 + step->truth.instance;
    return (dc_work){kind, step->truth.type, step->truth.device, .stream = stream};
}

static void extra_fence(play *p, const dc_step *step, uint32_t devid, uint64_t stream)
{
    uint64_t handle = send(p, step, (dc_event){DC_EVENT_BEGIN, DC_CALL_FENCE, devid, .label = "x"});
    work(p, step,
         (dc_work){DC_WORK_STREAM_WAIT, step->truth.type, step->truth.device, .stream = stream});
    send(p, step, (dc_event){DC_EVENT_END, DC_CALL_FENCE, .handle = handle});
}

static uint32_t planted_id(const dc_step *step, dc_rule fault)
{
    dc_devid id = step->truth;
    switch (fault) {
    case DC_RULE_TYPE_MISMATCH:
        return word(5 - id.type, id.device, id.instance);
    case DC_RULE_FIELD_OVERFLOW:
        return word(id.type, id.device, 131072);
    case DC_RULE_KERNEL_WITHOUT_DEVICE:
        return word(id.type, 0, id.instance);
    case DC_RULE_TYPE_IN_DEVICE_FIELD:
        return word(0, id.type, id.instance);
    default:
        return flawless_id(step);
    }
}

static void play_begin(play *p, size_t index)
{
    const dc_step *step = &p->program.steps[index];
    dc_rule fault = index == p->victim ? p->fault : NO_FAULT;
    dc_check_options usual = check.options;
    check.options.forbid_default_instance = fault == DC_RULE_DEFAULT_INSTANCE;
    if (fault == DC_RULE_KERNEL_WITHOUT_DEVICE)
        dc_check_metadata(&check, "Kokkos Version", "3.5.0");

    p->handles[index] =
        send(p, step,
             (dc_event){DC_EVENT_BEGIN, step->call, planted_id(step, fault), .label = step->label});
    dc_work done = work_of(step);
    if (fault == DC_RULE_DEVICE_MISMATCH)
        done.ordinal = (done.ordinal + 1 + p->variant) % 128;
    work(p, step, done);

    if (fault == DC_RULE_STREAM_MISMATCH)
        extra_fence(p, step, flawless_id(step), 7);
    if (fault == DC_RULE_FENCE_WITHOUT_DEVICE)
        extra_fence(p, step, word(step->truth.type, 0, step->truth.instance), done.stream);
    check.options = usual;
}

static void play_end(play *p, const dc_step *step)
{
    dc_event end = {DC_EVENT_END, step->call, .handle = p->handles[step->opener]};
    bool planted = step->opener == p->victim && p->fault == DC_RULE_UNPAIRED_EVENT;
    if (planted && p->variant % 3 == 0)
        return;
    if (planted && p->variant % 3 == 1)
        end.call = (end.call + 1) % DC_CALL_COUNT;
    else if (planted)
        send(p, step, end);
    send(p, step, end);
}

static void play_all(play *p)
{
    dc_check_start(&check, (dc_check_options){p->program.release, .home_ordinal = DC_NONE});
    for (size_t i = 0; i < p->program.count; i++) {
        const dc_step *step = &p->program.steps[i];
        if (step->kind == DC_STEP_BEGIN)
            play_begin(p, i);
        else if (step->kind == DC_STEP_END)
            play_end(p, step);
        else if (step->kind == DC_STEP_PUSH_REGION)
            send(p, step, (dc_event){DC_EVENT_PUSH_REGION, .label = step->label});
        else if (step->kind == DC_STEP_POP_REGION)
            send(p, step, (dc_event){.kind = DC_EVENT_POP_REGION});
    }
    dc_check_finalize(&check);
}

DC_PROPERTY(check_planted_fault, 3000)
{
    play p = {.victim = SIZE_MAX};
    p.fault = (NO_FAULT + dc_draw(c, "fault, 0 for none", NO_FAULT)) % (NO_FAULT + 1);
    p.variant = dc_draw(c, "variant", 126);
    p.witnessed = dc_draw(c, "witnessed", 1) || dc_rule_needs_witness(p.fault);
    uint32_t skip = dc_draw(c, "victims passed over", 7);
    dc_program_draw(c, dc_release_newest(),
                    DC_WITH_NESTING | DC_WITH_THREADS | DC_WITH_FENCES | DC_WITH_REGIONS,
                    &p.program);
    for (size_t i = 0, seen = 0; p.fault != NO_FAULT && i < p.program.count && seen <= skip; i++) {
        if (can_carry(&p, i)) {
            p.victim = i;
            seen++;
        }
    }
    play_all(&p);

    dc_cover(c, "a correct program ran on a GPU",
             p.victim == SIZE_MAX && check.totals.witnessed > 3);
    for (dc_rule rule = 0; rule < DC_ID_RULE_COUNT; rule++) {
        bool planted = p.victim != SIZE_MAX && rule == p.fault;
        dc_cover(c, dc_rules[rule].id, planted);
        DC_CHECK(c, check.findings.count[rule] == planted);
        DC_CHECK(c, !planted || check.findings.of[rule][0].count == 1);
    }
}

/* Notes the defects that a step must show, from what Kokkos's source says each release sends. */
static void note_due(const play *p, size_t index, bool due[DC_RULE_LIMIT])
{
    const dc_step *step = &p->program.steps[index];
    uint32_t version = p->program.release.version;
    bool is_seen_off_0 = p->witnessed && is_watched(step) && step->truth.device != 0;
    if (step->id_kind == DC_KIND_KERNEL) {
        due[DC_RULE_KERNEL_WITHOUT_DEVICE] |= version <= 30600 && is_seen_off_0;
        due[DC_RULE_TYPE_IN_DEVICE_FIELD] |= version == 30600 && step->truth.type != 0;
    }
    if (step->id_kind != DC_KIND_INSTANCE_FENCE || version <= 30600)
        return;
    due[DC_RULE_FENCE_WITHOUT_DEVICE] |= is_seen_off_0;
    for (const dc_step *earlier = p->program.steps; earlier < step; earlier++)
        due[DC_RULE_FENCE_WITHOUT_DEVICE] |=
            earlier->kind == DC_STEP_BEGIN && earlier->id_kind == DC_KIND_KERNEL &&
            earlier->truth.type == step->truth.type &&
            earlier->truth.instance == step->truth.instance && earlier->devid >> 17 & 127;
}

/* With the ids that a real release sends, its known defects show, and nothing else does. */
DC_PROPERTY(check_real_release, 2000)
{
    play p = {.witnessed = dc_draw(c, "witnessed", 1)};
    dc_program_draw(c, dc_release_draw(c), DC_WITH_EVERYTHING, &p.program);
    uint32_t version = p.program.release.version;
    bool due[DC_RULE_LIMIT] = {false};
    dc_check_start(&check, (dc_check_options){p.program.release, .home_ordinal = DC_NONE});
    for (size_t i = 0; i < p.program.count; i++) {
        const dc_step *step = &p.program.steps[i];
        if (step->kind == DC_STEP_END)
            send(&p, step, (dc_event){DC_EVENT_END, step->call, .handle = p.handles[step->opener]});
        if (step->kind != DC_STEP_BEGIN)
            continue;
        p.handles[i] = send(
            &p, step, (dc_event){DC_EVENT_BEGIN, step->call, step->devid, .label = step->label});
        work(&p, step, work_of(step));
        note_due(&p, i, due);
        uint32_t repaired = dc_check_repair(&check, step->call, step->devid);
        DC_CHECK(c, dc_check_repair(&check, step->call, repaired) == repaired);
        bool known = version >= 30600 && p.witnessed && is_watched(step);
        DC_CHECK(c, !known || step->truth.instance == 131071 || repaired == flawless_id(step));
    }
    dc_check_finalize(&check);
    dc_cover(c, "fence-without-device is due", due[DC_RULE_FENCE_WITHOUT_DEVICE]);
    dc_cover(c, "kernel-without-device is due", due[DC_RULE_KERNEL_WITHOUT_DEVICE]);
    dc_cover(c, "type-in-device-field is due", due[DC_RULE_TYPE_IN_DEVICE_FIELD]);
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++) {
        bool may_show = (rule == DC_RULE_FENCE_WITHOUT_DEVICE && version > 30600) ||
                        (rule == DC_RULE_KERNEL_WITHOUT_DEVICE && version <= 30600) ||
                        (rule == DC_RULE_TYPE_IN_DEVICE_FIELD && version == 30600);
        DC_CHECK(c, may_show || check.findings.count[rule] == 0);
        DC_CHECK(c, !due[rule] || check.findings.count[rule] > 0);
    }
}
