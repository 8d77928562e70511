/* libdevcheck.so: feeds Kokkos's callbacks and the witness's reports to ref/check, and passes the
 * callbacks on. One lock guards the check. It is never held while the next tool runs, because that
 * may ask Kokkos to fence, which comes back in here. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "ref/pairing.h"
#include "src/inprocess/checker/lock.h"
#include "src/inprocess/checker/store.h"
#include "src/inprocess/checker/summary.h"
#include "src/inprocess/tool/chain.h"

static dc_lock lock;
static dc_check check;
static dc_checked_process process;
static uint64_t next_tools_ids[DC_OPEN_MAX];
static uint64_t store_due; /* a count of events */
static pthread_key_t region_names_key;
static bool has_region_names_key, has_next_tool;

static enum {
    NOT_STARTED,
    FORKED, /* with no file yet: most children only exec or exit, and should leave none */
    RUNNING,
    FINISHED
} phase;

/* The static model needs no allocation at first use, which glibc would end the process for. */
static _Thread_local __attribute__((tls_model("initial-exec"))) dc_thread thread;

__attribute__((cold, noinline)) static void store_news(void)
{
    int callers_errno = errno, cancelling;
    /* A thread that was cancelled within a write would take the lock with it. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    if (phase == FORKED) {
        phase = RUNNING;
        if (*process.settings.out)
            dc_store_begin(&process);
    }
    dc_store_update(&check);
    check.news = false;
    store_due = dc_store_next_due();
    pthread_setcancelstate(cancelling, NULL);
    errno = callers_errno;
}

static inline void store_and_unlock(void)
{
    if (check.news || check.totals.events >= store_due)
        store_news();
    dc_lock_release(&lock);
}

static void on_work(const dc_work *work)
{
    dc_lock_take(&lock);
    dc_check_work(&check, &thread, work);
    store_and_unlock();
}

/* What the next tool asks of the GPU is not the work of the callback that is open. */
#define FORWARD_APART(call)                                                                        \
    do {                                                                                           \
        uint64_t innermost = thread.innermost;                                                     \
        thread.innermost = 0;                                                                      \
        call;                                                                                      \
        thread.innermost = innermost;                                                              \
    } while (0)

static void check_begin(const char *label, uint32_t devid, uint64_t *id, dc_call call)
{
    dc_lock_take(&lock);
    *id = dc_check_begin(&check, &thread, call, label ? label : "", devid);
    store_and_unlock();
}

/* Out of line, so that a checker with no next tool pays nothing for it. */
__attribute__((noinline)) static void check_and_forward_begin(const char *label, uint32_t devid,
                                                              uint64_t *id, dc_call call,
                                                              dc_begin_callback *next)
{
    check_begin(label, devid, id, call);
    uint64_t handle = *id, next_id = 0;
    if (handle == DC_UNTRACKED)
        return; /* with nowhere to keep the next tool's id, it sees neither begin nor end */
    if (process.settings.repair) {
        dc_lock_take(&lock);
        devid = dc_check_repair(&check, call, devid);
        dc_lock_release(&lock);
    }
    if (next)
        FORWARD_APART(next(label, devid, &next_id));
    next_tools_ids[handle % DC_OPEN_MAX] = next_id;
}

static void check_end(uint64_t id, dc_call call)
{
    dc_lock_take(&lock);
    dc_check_end(&check, &thread, call, id);
    if (check.news) /* the count of events can wait for the next begin */
        store_news();
    dc_lock_release(&lock);
}

__attribute__((noinline)) static void check_and_forward_end(uint64_t id, dc_call call,
                                                            dc_end_callback *next)
{
    dc_lock_take(&lock);
    uint64_t next_id = next_tools_ids[id % DC_OPEN_MAX];
    bool was_open = dc_check_end(&check, &thread, call, id);
    store_and_unlock();
    if (next && was_open)
        FORWARD_APART(next(next_id));
}

/* Flattened, so that each export has its own copy with the kind of call folded in. */
#define CHECK_PAIR(name, call)                                                                     \
    __attribute__((flatten)) void kokkosp_begin_##name(const char *label, uint32_t devid,          \
                                                       uint64_t *id)                               \
    {                                                                                              \
        if (has_next_tool)                                                                         \
            check_and_forward_begin(label, devid, id, call, dc_next.begin_##name);                 \
        else                                                                                       \
            check_begin(label, devid, id, call);                                                   \
    }                                                                                              \
    __attribute__((flatten)) void kokkosp_end_##name(uint64_t id)                                  \
    {                                                                                              \
        if (has_next_tool)                                                                         \
            check_and_forward_end(id, call, dc_next.end_##name);                                   \
        else                                                                                       \
            check_end(id, call);                                                                   \
    }

CHECK_PAIR(parallel_for, DC_CALL_FOR)
CHECK_PAIR(parallel_reduce, DC_CALL_REDUCE)
CHECK_PAIR(parallel_scan, DC_CALL_SCAN)
CHECK_PAIR(fence, DC_CALL_FENCE)

static void free_region_names(void *names)
{
    thread.regions = NULL;
    free(names);
}

/* Without the memory, findings only lose their region's name. */
static void allocate_region_names(void)
{
    int callers_errno = errno;
    thread.regions = calloc(DC_REGION_NAMES, sizeof *thread.regions);
    if (thread.regions && pthread_setspecific(region_names_key, thread.regions) != 0)
        free_region_names(thread.regions);
    errno = callers_errno;
}

void kokkosp_push_profile_region(const char *label)
{
    if (has_region_names_key && !thread.regions)
        allocate_region_names();
    dc_lock_take(&lock);
    dc_check_push_region(&check, &thread, label ? label : "");
    store_and_unlock();
    FORWARD_APART(DC_FORWARD(push_profile_region, label));
}

void kokkosp_pop_profile_region(void)
{
    dc_lock_take(&lock);
    dc_check_pop_region(&check, &thread);
    store_and_unlock();
    FORWARD_APART(DC_FORWARD(pop_profile_region, ));
}

void kokkosp_declare_metadata(const char *key, const char *value)
{
    if (key && value) {
        dc_lock_take(&lock);
        dc_check_metadata(&check, key, value);
        if (!strcmp(key, "Kokkos Version")) {
            snprintf(process.kokkos_version, sizeof process.kokkos_version, "%s", value);
            dc_store_version(&process);
        }
        dc_lock_release(&lock);
    }
    DC_FORWARD(declare_metadata, key, value);
}

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *settings)
{
    dc_chain_ask_settings(count, settings);
}

static void before_fork(void)
{
    dc_lock_take(&lock);
}

static void in_parent(void)
{
    dc_lock_release(&lock);
}

static void in_child(void)
{
    if (phase == RUNNING) {
        phase = FORKED;
        process.forked = true;
        process.witness = (dc_witness){.name = "none", .why_not = "a forked child has no GPU"};
        dc_check_disinherit(&check);
        dc_store_disown();
        store_due = 0;
    }
    dc_lock_release(&lock);
}

/* So that a callback before start-up is harmless. */
__attribute__((constructor)) static void start_idle(void)
{
    dc_check_start(&check, (dc_check_options){.release = dc_release_newest()});
}

static void start_check(uint64_t version)
{
    const dc_checker_settings *settings = &process.settings;
    dc_checker_read_settings(&process.settings);
    process.interface_version = version;
    dc_check_start(&check, (dc_check_options){
                               .release = dc_release_detect(version, NULL),
                               .forbid_default_instance = settings->forbid_default_instance,
                               .forbidden_region =
                                   *settings->forbidden_region ? settings->forbidden_region : NULL,
                               .home_ordinal = DC_NONE});
    if (phase != NOT_STARTED)
        return;
    pthread_atfork(before_fork, in_parent, in_child);
    has_region_names_key = settings->forbid_default_instance &&
                           pthread_key_create(&region_names_key, free_region_names) == 0;
}

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    if (dc_chain_break_loop() || phase == RUNNING)
        return;
    start_check(version);
    phase = RUNNING;
    has_next_tool = dc_chain_open(load_sequence) != NULL;
    dc_chain_start(version, count, devices);

    /* After the next tool: CUPTI has room for one subscriber, and the user's profiler goes first.
     */
    dc_witness witness = dc_witness_start(on_work);
    uint32_t current;
    bool has_current = dc_witness_current(&current);
    dc_lock_take(&lock);
    process.witness = witness;
    check.options.home_ordinal = has_current ? (int64_t)current : DC_NONE;
    if (*process.settings.out)
        dc_store_begin(&process);
    store_due = 0;
    dc_lock_release(&lock);
}

static void finish_and_unlock(bool is_finalizing)
{
    if (phase == RUNNING) {
        dc_check_finalize(&check);
        if (*process.settings.out)
            dc_store_end(&check, is_finalizing);
        else
            dc_summary_print(&process, &check);
    }
    phase = FINISHED;
    dc_lock_release(&lock);
}

/* Our verdict first, so that it stands even if the next tool fails. */
void kokkosp_finalize_library(void)
{
    if (phase == RUNNING && !process.forked)
        dc_witness_stop();
    dc_lock_take(&lock);
    finish_and_unlock(true);
    DC_FORWARD(finalize_library, );
}

/* For a program that exits without Kokkos::finalize. It must not wait for the lock: exit() from a
 * signal handler may have interrupted the holder. */
__attribute__((destructor)) static void finish_at_exit(void)
{
    if (dc_lock_try(&lock))
        finish_and_unlock(false);
}
