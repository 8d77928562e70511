/* Start-up and finalisation. A process may hold several Kokkos runtimes, at once or one after
 * another. They share one sampler: its settings are read once, its sequence and its counts run on,
 * and the summary comes whenever the last of them has ended. */
#include <errno.h>
#include <stdlib.h>

#include "src/base/text/escape.h"
#include "src/inprocess/sampler/background.h"
#include "src/inprocess/sampler/fences.h"
#include "src/inprocess/sampler/gpu_clock.h"
#include "src/inprocess/sampler/guest.h"
#include "src/inprocess/sampler/sampler.h"
#include "src/inprocess/sampler/saving.h"
#include "src/inprocess/sampler/thread.h"
#include "src/inprocess/tool/chain.h"

static dc_sample_settings settings;
static const char *child_path;
static bool is_prepared, wants_times, wants_gpu_clock;
static _Atomic int runtimes;     /* that have started and not ended */
static atomic_bool owes_summary; /* one has ended while another went on */

static void work_in_background(bool is_final)
{
    dc_gpu_clock_collect(is_final);
    dc_saving_update_profile(&settings, is_final);
}

static void finish(bool with_summary)
{
    int callers_errno = errno;
    if (!dc_background_finish())
        dc_say("the sampler has given up waiting for its last samples to be saved");
    if (with_summary)
        dc_saving_write_summary(&settings);
    errno = callers_errno;
}

static void finish_at_exit(void)
{
    static atomic_flag has_run = ATOMIC_FLAG_INIT;
    if (runtimes > 0 && !atomic_flag_test_and_set(&has_run))
        finish(owes_summary);
}

/* Each kernel belongs in the summary of the process that ran it. */
static void reset_after_fork(void)
{
    dc_labels_clear();
    dc_counts_clear();
    dc_thread_forget_labels();
    dc_gpu_clock_stop_in_child();
    dc_background_reset_in_child();
    dc_saving_note_fork();
    owes_summary = false;
}

static void prepare(int load_sequence)
{
    static bool has_handlers;
    is_prepared = true;
    dc_settings_from_environment(&settings);
    dc_saving_wishes wishes = dc_saving_prepare(&settings);
    wants_times = wishes.summary || wishes.profile;
    wants_gpu_clock = dc_settings_want_gpu_clock() && wants_times;
    dc_background_prepare(wishes.profile || wants_gpu_clock ? work_in_background : NULL);
    dc_sampler_prepare(&settings, wants_times);
    if (wants_times && !has_handlers) {
        has_handlers = true;
        pthread_atfork(NULL, NULL, reset_after_fork);
        atexit(finish_at_exit);
    }

    child_path = dc_chain_open(load_sequence);
    dc_sampler_connect();
    if (!child_path && !wants_times)
        DC_SAY_ONCE("the sampler has no tool to pass samples to; list one after it in "
                    "KOKKOS_TOOLS_LIBS, or set DEVCHECK_SAMPLER_SUMMARY=on");
    if (settings.verbosity)
        dc_settings_trace(&settings, child_path);
}

void dc_sampler_forget(void)
{
    is_prepared = false;
    runtimes = 0;
    dc_fences_end_one(true);
    dc_labels_clear();
    dc_counts_clear();
    dc_thread_forget_labels();
}

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    if (dc_chain_break_loop()) {
        dc_sampler_connect();
        return;
    }
    int callers_errno = errno;
    runtimes++;
    if (!is_prepared)
        prepare(load_sequence);
    else
        dc_chain_open(load_sequence);
    if (wants_gpu_clock && dc_gpu_clock_start())
        atexit(finish_at_exit); /* again, so that it runs before CUPTI's own handlers */
    errno = callers_errno;
    dc_chain_start(version, count, devices);
}

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *wishes)
{
    dc_chain_ask_settings(count, wishes);
    if (wishes->requires_global_fencing && !settings.fences_chosen)
        DC_SAY_ONCE("'%s' asks for fencing, but KOKKOS_TOOLS_GLOBALFENCES is unset, so its GPU "
                    "timings measure only the launch; set it to on to fence the samples",
                    dc_shown(child_path).text);
    wishes->requires_global_fencing = false; /* Kokkos would fence every kernel */
}

void kokkosp_provide_tool_programming_interface(uint32_t count, dc_tool_interface interface)
{
    if (count > 0)
        dc_fences_add(interface.fence);
    DC_FORWARD(provide_tool_programming_interface, count, interface);
}

void kokkosp_finalize_library(void)
{
    DC_FORWARD(finalize_library, );
    int running = runtimes;
    while (running > 0 && !atomic_compare_exchange_weak(&runtimes, &running, running - 1))
        continue;
    if (running == 0)
        return;
    dc_fences_end_one(running == 1);
    owes_summary = running > 1;
    if (running == 1 && wants_times)
        finish(true);
}
