#include "gpu_tests/tour/fuzzer/live.h"

#include <stdlib.h>

#include "gpu_tests/tour/known_file.h"
#include "src/base/text/terminal.h"
#include "src/inprocess/runtime/witnesses.h"

static dc_check check;
static dc_thread thread; /* one serves all, since they take turns between operations */
static dc_tour tour;
static dc_known known;
static int64_t home = DC_NONE;
static live_finding first;
static bool has_finding;

/* Kokkos and the GPU runtime live as long as the process, so what they hold is no leak. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return 1;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static _Noreturn void give_up(const char *problem, const char *detail)
{
    dc_say("%s%s", problem, detail);
    _Exit(3);
}

static void judge(const dc_visit *visit)
{
    if (!visit || has_finding)
        return;
    if (!visit->witnessed && strcmp(visit->operation.text, DC_TOUR_BETWEEN))
        give_up("no witness saw the instance of ", visit->operation.text);
    dc_symptoms unknown = dc_known_new(known, visit->operation.text, visit->symptoms);
    has_finding = unknown != 0;
    if (has_finding)
        first = (live_finding){*visit, (dc_symptom)__builtin_ctz(unknown)};
}

static uint64_t take(dc_event event)
{
    uint64_t handle = dc_check_event(&check, &thread, &event);
    judge(dc_tour_event(&tour, &check, &event));
    return handle;
}

static void take_work(const dc_work *work)
{
    take((dc_event){.kind = DC_EVENT_WORK, .work = *work});
}

#define CALLBACKS(name, which)                                                                     \
    static void begin_##name(const char *label, uint32_t devid, uint64_t *handle)                  \
    {                                                                                              \
        *handle = take(                                                                            \
            (dc_event){.kind = DC_EVENT_BEGIN, .call = (which), .devid = devid, .label = label});  \
    }                                                                                              \
    static void end_##name(uint64_t handle)                                                        \
    {                                                                                              \
        take((dc_event){.kind = DC_EVENT_END, .call = (which), .handle = handle});                 \
    }
CALLBACKS(parallel_for, DC_CALL_FOR)
CALLBACKS(parallel_reduce, DC_CALL_REDUCE)
CALLBACKS(parallel_scan, DC_CALL_SCAN)
CALLBACKS(fence, DC_CALL_FENCE)

static void push_region(const char *label)
{
    take((dc_event){.kind = DC_EVENT_PUSH_REGION, .label = label});
}

static void pop_region(void)
{
    take((dc_event){.kind = DC_EVENT_POP_REGION});
}

static void begin_deep_copy(void)
{
    take((dc_event){.kind = DC_EVENT_BEGIN_DEEP_COPY});
}

static void end_deep_copy(void)
{
    take((dc_event){.kind = DC_EVENT_END_DEEP_COPY});
}

/* Each program has a checker of its own, so that a case does not depend on those before it. */
static void start_checker(void)
{
    dc_release release = dc_release_detect(0, dc_release_spell(tour_describe().version).text);
    dc_check_start(&check,
                   (dc_check_options){.release = release, .gpu_build = true, .home_ordinal = home});
    thread = (dc_thread){0};
}

static void require_witness(void)
{
    dc_witness_state state = dc_witnesses_state(dc_runtime_of_type(tour.default_instance.type));
    if (state.watching != DC_WATCH_ALL || state.missed || state.unread)
        give_up("the witness did not see all that Kokkos did. ", state.why_not);
}

started_kokkos live_start(void)
{
    static const dc_witness_listener listener = {.work = take_work};
    static const tour_tool tool = {
        .begin = {begin_parallel_for, begin_parallel_reduce, begin_parallel_scan, begin_fence},
        .end = {end_parallel_for, end_parallel_reduce, end_parallel_scan, end_fence},
        .push_region = push_region,
        .pop_region = pop_region,
        .begin_deep_copy = begin_deep_copy,
        .end_deep_copy = end_deep_copy};
    const char *list = getenv(KNOWN_VARIABLE);
    if (!list)
        give_up("start the fuzzer with `gpu_tests --fuzz` or `gpu_tests --fuzz-with`", "");
    known = known_file_read(list);

    start_checker();
    (void)tour_device_count(); /* a witness needs its runtime to have started */
    dc_witnesses_listen(&listener);
    dc_witnesses_start(DC_WATCH_ALL);
    tour_attach(&tool);
    started_kokkos kokkos = start_kokkos();
    if (!tour.knows_default)
        give_up("no witness sees this runtime; `gpu_tests --tour` says why", "");
    home = kokkos.home;
    live_flush();
    return kokkos;
}

void live_flush(void)
{
    require_witness();
    take((dc_event){.kind = DC_EVENT_EXIT});
    judge(dc_tour_flush(&tour));
    start_checker();
}

const live_finding *live_first_finding(void)
{
    return has_finding ? &first : NULL;
}
