#include "src/inprocess/checker/tracer.h"

#include <stdio.h>

#include "src/base/wording/event.h"
#include "src/base/wording/finding.h"
#include "src/inprocess/checker/store.h"
#include "src/inprocess/checker/writer.h"

#define DUE_AT ((size_t)64 << 10)
#define TEXT_MAX 4096 /* a region is matched by its whole name, so more than a label's */

static dc_records pending;
static uint64_t events, bytes_left;
static bool is_running;

void dc_tracer_reset(void)
{
    pending = (dc_records){0};
    is_running = false;
}

void dc_tracer_start(const dc_check_options *options, uint64_t limit)
{
    is_running = true;
    bytes_left = limit;
    dc_record_begin_with(&pending, "event", "trace");
    dc_record_count(&pending, "format", 1);
    dc_record_flag(&pending, "forbid_default_instance", options->forbid_default_instance);
    dc_record_text(&pending, "forbidden_region", options->forbidden_region);
    dc_record_open(&pending, "forbidden_patterns", '[');
    for (uint32_t i = 0; i < options->forbidden_pattern_count; i++)
        dc_record_text(&pending, NULL, options->forbidden_patterns[i]);
    dc_record_close(&pending, ']');
    dc_record_end(&pending);
}

static void add_count(const char *key, uint64_t count)
{
    if (count)
        dc_record_count(&pending, key, count);
}

static void add_flag(const char *key, bool flag)
{
    if (flag)
        dc_record_flag(&pending, key, true);
}

static void add_text(const char *key, const char *text)
{
    static char cut[TEXT_MAX + 1];
    if (!text || !*text)
        return;
    snprintf(cut, sizeof cut, "%s", text);
    dc_record_text(&pending, key, cut);
}

static void add_work(const dc_work *work)
{
    add_count("type", work->type);
    add_count("ordinal", work->ordinal);
    add_count("stream", work->stream);
    add_count("address", work->address);
    add_count("base", work->base);
    add_count("size", work->size);
    add_count("peer", work->peer);
    if (work->memory != DC_MEMORY_DEVICE)
        dc_record_text(&pending, "memory", dc_memory_names[work->memory]);
    add_flag("on_default_stream", work->on_default_stream);
    add_flag("beneath", work->beneath);
    add_flag("unmatched", work->unmatched);
    add_flag("by_tool", work->by_tool);
}

static void add_end(bool is_whole)
{
    dc_record_begin_with(&pending, "event", "trace-end");
    dc_record_count(&pending, "events", events);
    dc_record_flag(&pending, "whole", is_whole);
    dc_record_end(&pending);
}

bool dc_tracer_add(uint32_t thread, const dc_event *event)
{
    if (!is_running)
        return false;
    size_t start = pending.length;
    dc_record_begin_with(&pending, "event", dc_event_names[event->kind]);
    add_count("thread", thread);
    if (event->kind == DC_EVENT_BEGIN || event->kind == DC_EVENT_END)
        dc_record_text(&pending, "call", dc_call_names[event->call]);
    if (event->kind == DC_EVENT_WORK)
        dc_record_text(&pending, "kind", dc_work_names[event->work.kind]);
    add_count("devid", event->devid);
    add_text("label", event->label);
    add_text("value", event->value);
    add_count("handle", event->handle);
    add_count("address", event->address);
    add_count("number", event->number);
    add_work(&event->work);
    add_count("site", event->site);
    dc_record_end(&pending);
    is_running = pending.length - start <= bytes_left && !pending.failed;
    if (is_running) {
        bytes_left -= pending.length - start;
        events++;
    } else {
        pending.length = start;
        add_end(false);
    }
    return is_running;
}

bool dc_tracer_is_due(void)
{
    return pending.length >= DUE_AT;
}

void dc_tracer_queue(bool at_end)
{
    if (at_end && is_running)
        add_end(true);
    dc_writer_queue(&pending, DC_WRITE_TRACE);
}
