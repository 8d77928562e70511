/* The real library, under any sequence of callbacks, passes on what ref/sample decides. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "props/sampler/start.h"
#include "src/conform/cases/case.h"

enum {
    OPEN_MAX = 600 /* more than two pages of slots */
};

/* What one callback caused, in order: F a fence, then the child's callbacks: f a fence event,
 * 0 1 2 the begin of a kind, a b c its end, R a region. */
typedef struct {
    char calls[8];
    const char *label;
    uint32_t devid, fenced_devid;
    uint64_t id; /* found in the begin's slot, or given to the end */
} effects;

static effects seen;
static uint64_t id_to_give;

static void saw(char call)
{
    size_t length = strlen(seen.calls);
    if (length + 1 < sizeof seen.calls)
        seen.calls[length] = call;
}

#define CHILD(kind)                                                                                \
    static void begin_##kind(const char *label, uint32_t devid, uint64_t *id)                      \
    {                                                                                              \
        saw('0' + (kind));                                                                         \
        seen.label = label, seen.devid = devid, seen.id = *id;                                     \
        *id = id_to_give;                                                                          \
    }                                                                                              \
    static void end_##kind(uint64_t id)                                                            \
    {                                                                                              \
        saw('a' + (kind));                                                                         \
        seen.id = id;                                                                              \
    }
CHILD(0)
CHILD(1)
CHILD(2)

static void fence_event(const char *label, uint32_t devid, uint64_t *id)
{
    (void)label, (void)devid, (void)id;
    saw('f');
}

static void region(const char *label)
{
    saw('R');
    seen.label = label;
}

/* Like Kokkos's, it calls the tool back. */
static void fence(uint32_t devid)
{
    uint64_t id = 0;
    saw('F');
    seen.fenced_devid = devid;
    kokkosp_begin_fence("Tool Requested Fence", 0, &id);
    kokkosp_end_fence(id);
}

typedef struct {
    dc_call kind;
    uint32_t devid;
    bool reached_child;
    uint64_t id, child_id;
} kernel;

typedef struct {
    dc_sampler reference;
    bool fences;
    unsigned missing; /* bit k: the child has no begin of kind k; bit 3 + k: no end */
    uint64_t label_calls[3], samples;
    kernel open[OPEN_MAX];
    size_t open_count;
} model;

static void draw_settings_and_start(dc_case *c, model *m)
{
    static const char *const percents[] = {NULL, "100", "0", "0.05", "1", "50", "99.9"};
    char seed[16], skip[16];
    const char *texts[DC_SAMPLE_VARIABLES] = {[DC_SAMPLE_SEED] = seed};
    snprintf(seed, sizeof seed, "%u", dc_draw(c, "seed", DC_SAMPLE_MAX));
    snprintf(skip, sizeof skip, "%u", dc_draw(c, "skip", 40));
    texts[DC_SAMPLE_SKIP] = dc_draw(c, "has a skip", 1) ? skip : NULL;
    if (dc_draw(c, "has a probability", 1))
        texts[DC_SAMPLE_PROB] = percents[dc_draw(c, "probability", DC_COUNT(percents) - 1)];
    texts[DC_SAMPLE_GENERATOR] = dc_draw(c, "macos", 1) ? "macos" : NULL;
    texts[DC_SAMPLE_FENCES] = dc_draw(c, "fences", 2) == 1 ? "on" : NULL;
    texts[DC_SAMPLE_PER_LABEL] = dc_draw(c, "per label", 2) == 1 ? "on" : NULL;
    m->missing = dc_draw(c, "lacks callbacks", 1) ? dc_draw(c, "missing", 63) : 0;

    dc_sample_settings settings;
    dc_sample_read(texts, &settings);
    dc_sample_start(&settings, &m->reference);
    m->fences = settings.fences;
    start_sampler(texts, &(dc_tool){.begin_parallel_for = m->missing & 1 ? NULL : begin_0,
                                    .begin_parallel_reduce = m->missing & 2 ? NULL : begin_1,
                                    .begin_parallel_scan = m->missing & 4 ? NULL : begin_2,
                                    .end_parallel_for = m->missing & 8 ? NULL : end_0,
                                    .end_parallel_reduce = m->missing & 16 ? NULL : end_1,
                                    .end_parallel_scan = m->missing & 32 ? NULL : end_2,
                                    .begin_fence = fence_event,
                                    .push_profile_region = region});
    kokkosp_provide_tool_programming_interface(1, (dc_tool_interface){.fence = fence});
}

/* Whether the child got `call`, behind a fence if those are on; or nothing at all. */
static bool caused(const model *m, const kernel *k, bool reaches_child, unsigned call)
{
    const char fenced[] = {'F', 'f', (char)call, '\0'};
    if (!reaches_child)
        return !*seen.calls;
    return !strcmp(seen.calls, m->fences ? fenced : fenced + 2) &&
           (!m->fences || seen.fenced_devid == k->devid);
}

static bool begins_rightly(model *m, kernel *k, unsigned label)
{
    static const char *const labels[] = {"copy", "copy ", NULL};
    bool due = dc_sample_next(&m->reference, k->kind, m->label_calls[label]++);
    k->reached_child = due && !(m->missing >> k->kind & 1);
    m->samples += k->reached_child;
    seen = (effects){0};
    id_to_give = k->child_id;
    sampler_begin[k->kind](labels[label], k->devid, &k->id);
    return caused(m, k, k->reached_child, '0' + k->kind) &&
           (!k->reached_child ||
            (seen.label == labels[label] && seen.devid == k->devid && !seen.id));
}

static void *end_kernel(void *opaque)
{
    const kernel *k = opaque;
    sampler_end[k->kind](k->id);
    return NULL;
}

static bool ends_rightly(const model *m, kernel *k, bool on_another_thread)
{
    bool reaches_child = k->reached_child && !(m->missing >> (3 + k->kind) & 1);
    pthread_t thread;
    seen = (effects){0};
    if (on_another_thread && pthread_create(&thread, NULL, end_kernel, k) == 0)
        pthread_join(thread, NULL);
    else
        end_kernel(k);
    return caused(m, k, reaches_child, 'a' + k->kind) && (!reaches_child || seen.id == k->child_id);
}

static kernel draw_kernel(dc_case *c)
{
    kernel k = {.kind = dc_draw(c, "kind", 2)};
    k.devid = dc_draw(c, "devid", UINT32_MAX);
    k.child_id = (uint64_t)dc_draw(c, "child id, high", UINT32_MAX) << 32;
    k.child_id |= dc_draw(c, "child id, low", UINT32_MAX);
    return k;
}

static void open_kernels(dc_case *c, model *m, uint32_t count)
{
    kernel k = draw_kernel(c);
    unsigned label = dc_draw(c, "label", 2);
    for (; count > 0 && m->open_count < OPEN_MAX; count--, k.child_id++) {
        bool is_new = true, right = begins_rightly(m, &k, label);
        for (size_t i = 0; i < m->open_count; i++)
            is_new &= m->open[i].id != k.id;
        m->open[m->open_count++] = k;
        DC_CHECK(c, right);
        DC_CHECK(c, is_new);
    }
}

static void run_loop(dc_case *c, model *m)
{
    kernel k = draw_kernel(c);
    uint32_t stride = dc_draw(c, "step between kinds", 2);
    for (uint32_t i = dc_draw(c, "kernels", 2500); i > 0; i--, k.kind = (k.kind + stride) % 3)
        DC_CHECK(c, begins_rightly(m, &k, i % 3) && ends_rightly(m, &k, false));
}

static void close_one(dc_case *c, model *m)
{
    kernel *place = &m->open[dc_draw(c, "which", (uint32_t)m->open_count - 1)], k = *place;
    *place = m->open[--m->open_count];
    DC_CHECK(c, ends_rightly(m, &k, dc_draw(c, "on another thread", 7) == 3));
    k.reached_child = false; /* a second end must find nothing */
    DC_CHECK(c, ends_rightly(m, &k, false));
}

static void send_noise(dc_case *c, const model *m)
{
    kernel stray = draw_kernel(c);
    stray.id = stray.child_id | UINT64_C(1) << 62; /* no slot has been used so often */
    DC_CHECK(c, ends_rightly(m, &stray, false));
    kokkosp_push_profile_region("solve");
    DC_CHECK(c, !strcmp(seen.calls, "R") && !strcmp(seen.label, "solve"));
}

DC_PROPERTY(sampler_callbacks, 600)
{
    model m = {0};
    draw_settings_and_start(c, &m);
    for (size_t steps = 0; dc_draw_more(c, "step", steps, 24); steps++) {
        uint32_t action = dc_draw(c, "action", 5);
        if (action == 1)
            run_loop(c, &m);
        else if (action == 2)
            send_noise(c, &m);
        else if (action >= 4 && m.open_count)
            close_one(c, &m);
        else
            open_kernels(c, &m, action == 3 ? dc_draw(c, "depth", 300) : 1);
    }
    dc_cover(c, "samples by period", m.reference.period > 1 && m.samples > 10);
    dc_cover(c, "samples far apart", m.reference.threshold < 2000000 && m.samples > 1);
    dc_cover(c, "more samples open than a page holds",
             m.open_count > 256 && m.reference.threshold > DC_SAMPLE_MAX);
    bool all_ended = true;
    while (m.open_count)
        all_ended &= ends_rightly(&m, &m.open[--m.open_count], false);
    DC_CHECK(c, all_ended);
}
