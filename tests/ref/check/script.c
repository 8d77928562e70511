#include "tests/ref/check/script.h"

#include <inttypes.h>
#include <stdio.h>

dc_check check;
dc_thread thread;

void start(const char *release)
{
    dc_check_options options = {.home_ordinal = DC_NONE};
    cr_assert_eq(dc_release_parse(release, &options.release), DC_OK);
    memset(&check, 0x5A, offsetof(dc_check, view_map));
    memset(&check.view_map, 0x5A, offsetof(dc_map, next));
    memset(&check.peer_map, 0x5A, offsetof(dc_map, next));
    memset(&check.findings.map, 0x5A, offsetof(dc_map, next));
    memset(check.findings.count, 0x5A, sizeof check.findings.count);
    memset(check.instances, 0x5A, 4 * sizeof *check.instances);
    memset(check.open, 0x5A, 4 * sizeof *check.open);
    thread = (dc_thread){0};
    dc_check_start(&check, options);
}

uint64_t send(dc_event event)
{
    uint64_t handle = dc_check_event(&check, &thread, &event);
    cr_assert_eq(handle != 0, event.kind == DC_EVENT_BEGIN);
    return handle;
}

uint64_t begin(dc_call call, const char *label, uint32_t devid)
{
    return send((dc_event){DC_EVENT_BEGIN, call, devid, .label = label});
}

void end(dc_call call, uint64_t handle)
{
    send((dc_event){DC_EVENT_END, call, .handle = handle});
}

void push(const char *label)
{
    send((dc_event){DC_EVENT_PUSH_REGION, .label = label});
}

void pop(void)
{
    send((dc_event){.kind = DC_EVENT_POP_REGION});
}

void cuda(dc_work_kind kind, uint32_t ordinal, uint64_t stream)
{
    send((dc_event){DC_EVENT_WORK, .work = {kind, DC_TYPE_CUDA, ordinal, .stream = stream}});
}

void kernel(uint32_t devid)
{
    end(DC_CALL_FOR, begin(DC_CALL_FOR, "k", devid));
}

void fence(uint32_t devid)
{
    end(DC_CALL_FENCE, begin(DC_CALL_FENCE, "f", devid));
}

void kernel_on(uint32_t devid, uint32_t ordinal, uint64_t stream)
{
    uint64_t handle = begin(DC_CALL_FOR, "k", devid);
    cuda(DC_WORK_LAUNCH, ordinal, stream);
    end(DC_CALL_FOR, handle);
}

void fence_on(uint32_t devid, uint32_t ordinal, uint64_t stream)
{
    uint64_t handle = begin(DC_CALL_FENCE, "f", devid);
    cuda(stream ? DC_WORK_STREAM_WAIT : DC_WORK_DEVICE_WAIT, ordinal, stream);
    end(DC_CALL_FENCE, handle);
}

const char *verdict(void)
{
    static char text[4096];
    send((dc_event){.kind = DC_EVENT_FINALIZE});
    *text = '\0';
    FILE *stream = fmemopen(text, sizeof text, "w");
    for (dc_rule rule = 0; rule < DC_RULE_LIMIT; rule++) {
        for (uint32_t i = 0; i < check.findings.count[rule]; i++) {
            const dc_finding *finding = &check.findings.of[rule][i];
            fprintf(stream, "%s%s %" PRIu64 " %08x", ftell(stream) ? "; " : "", dc_rules[rule].id,
                    finding->count, finding->reported);
            if (finding->expected != DC_NONE)
                fprintf(stream, ">%08" PRIx64, (uint64_t)finding->expected);
        }
    }
    fclose(stream);
    return text;
}

const dc_finding *first(dc_rule rule)
{
    cr_assert_gt(check.findings.count[rule], 0, "no %s", dc_rules[rule].id);
    return &check.findings.of[rule][0];
}

bool take_news(void)
{
    bool news = check.news;
    check.news = false;
    return news;
}
