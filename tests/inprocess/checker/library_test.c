/* libdevcheck.so as Kokkos loads it. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>

#include "tests/inprocess/checker/host.h"

static void call_the_rest(void)
{
    dc_space space = {"CudaUVM"};
    uint32_t section;
    uint64_t id;
    tool.request_tool_settings(1, &(dc_tool_settings){.requires_global_fencing = true});
    tool.parse_args(1, (char *[]){"app", NULL});
    tool.print_help("app");
    tool.begin_parallel_reduce("r", 1, &id);
    tool.end_parallel_reduce(id);
    tool.begin_parallel_scan("s", 1, &id);
    tool.end_parallel_scan(id);
    tool.push_profile_region("region");
    tool.pop_profile_region();
    tool.allocate_data(space, "a", &id, 1ull << 40);
    tool.deallocate_data(space, "a", &id, 1ull << 40);
    tool.begin_deep_copy(space, "a", &id, space, "b", &id, 8);
    tool.end_deep_copy();
    tool.create_profile_section("section", &section);
    tool.start_profile_section(0);
    tool.stop_profile_section(0);
    tool.destroy_profile_section(0);
    tool.profile_event("event");
    tool.dual_view_sync("a", &id, true);
    tool.dual_view_modify("a", &id, true);
    tool.declare_input_type("in", 1, NULL);
    tool.declare_output_type("out", 2, NULL);
    tool.begin_context(1);
    tool.request_values(1, 0, NULL, 0, NULL);
    tool.declare_optimization_goal(1, (dc_tuning_goal){0});
    tool.end_context(1, (dc_tuning_value){0});
}

Test(chain, all_34_callbacks_reach_the_next_tool_once)
{
    load(CHECKER ";" NEXT, "4.2.1");
    kernel("k", 0x02060001);
    fence("fence", 0x02000001);
    call_the_rest();
    tool.finalize_library();
#define ONCE(name, parameters, arguments) cr_expect_eq(next->calls.name, 1, #name);
    DC_CALLBACKS(ONCE)
    cr_expect(next->open_ids == 0 && next->load_sequence == 1 && next->last_size == 1ull << 40);
    cr_expect_str_eq(next->last_space, "CudaUVM");
    cr_expect_eq(next->last_fence_devid, 0x02000001);
}

static bool kokkos_would_fence(void)
{
    dc_tool_settings settings = {.requires_global_fencing = true};
    tool.request_tool_settings(1, &settings);
    return settings.requires_global_fencing;
}

Test(chain, alone_it_wants_no_fence)
{
    load(CHECKER, "4.2.1");
    cr_expect(!kokkos_would_fence());
}

Test(chain, the_next_tool_decides_on_fences)
{
    load(CHECKER ";" NEXT, "4.2.1");
    cr_expect(kokkos_would_fence());
    next->declines_fencing = true;
    cr_expect(!kokkos_would_fence());
}

Test(chain, entries_that_cannot_run_are_named, .init = cr_redirect_stderr)
{
    load(";" CHECKER ";;no\033such.so; libc.so.6 ;" CHECKER "; " NEXT " ;" THIRD, "4.2.1");
    kernel("k", 1);
    cr_expect(next->calls.end_parallel_for == 1 && next->load_sequence == 4);
    const char *text = said();
    cr_expect(strstr(text, "without the tool 'no\\x1bsuch.so'"), "%s", text);
    cr_expect(strstr(text, "'libc.so.6', which exports no"), "%s", text);
    cr_expect(strstr(text, "twice"), "%s", text);
    cr_expect(strstr(text, THIRD "' does not run"), "%s", text);
}

Test(chain, a_callback_before_start_up_is_harmless)
{
    cr_assert_eq(dc_tool_bind(dlopen(CHECKER, RTLD_NOW | RTLD_GLOBAL), &tool), 34);
    kernel("early", 0x02060001);
    load(CHECKER, "4.2.1");
    kernel("k", 1);
    tool.finalize_library();
    cr_expect_eq(json_integer_value(stored("totals", "kernels")), 1);
}

Test(repair, the_next_tool_gets_the_right_ids_and_the_finding_stands)
{
    setenv("DEVCHECK_REPAIR", " On ", true);
    load(CHECKER ";" NEXT, "4.2.1");
    kernel("k", 0x02060001);
    fence("fence", 0x02000001);
    cr_expect_eq(next->last_fence_devid, 0x02060001);
    cr_expect_str_eq(json_string_value(stored("finding", "rule")), "fence-without-device");
    tool.declare_metadata("Kokkos Version", "3.6.0");
    kernel("k", 0x00060002);
    cr_expect_eq(next->last_kernel_devid, 0x03000002);
}

static void *run_kernels(void *number)
{
    tool.push_profile_region("solve");
    for (int i = 0; i < 2000; i++)
        kernel("k", 0x02000001 + (uint32_t)(uintptr_t)number);
    return NULL;
}

Test(threads, eight_lose_nothing_while_the_next_tool_fences)
{
    setenv("DEVCHECK_FORBID_DEFAULT_INSTANCE", "solve", true);
    load(CHECKER ";" NEXT, "4.2.1");
    next->fences_itself = true;
    pthread_t threads[8];
    for (uintptr_t i = 0; i < 8; i++)
        pthread_create(&threads[i], NULL, run_kernels, (void *)i);
    for (int i = 0; i < 8; i++)
        pthread_join(threads[i], NULL);
    tool.finalize_library();
    cr_expect_eq(json_integer_value(stored("totals", "kernels")), 16000);
    cr_expect_eq(json_integer_value(stored("totals", "fences")), 16000);
    cr_expect_eq(json_integer_value(stored("finding", "count")), 2000);
    cr_expect_str_eq(json_string_value(stored("finding", "region")), "solve");
    cr_expect(next->calls.end_parallel_for == 16000 && next->open_ids == 0);
}

static void *raise_a_finding_when_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    kernel("k", 0x06FE0001);
    pthread_testcancel();
    return unused;
}

Test(threads, one_that_is_cancelled_leaves_the_lock_free, .timeout = 30)
{
    load(CHECKER, "4.2.1");
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, raise_a_finding_when_cancelled, NULL);
    pthread_join(thread, &result);
    cr_assert_eq(result, PTHREAD_CANCELED);
    tool.finalize_library();
    cr_expect(stored("finding", NULL) && stored("end", NULL));
}

static void do_nothing(void)
{
}

static void run_one_kernel(void)
{
    kernel("child", 1);
    tool.finalize_library();
}

Test(fork, a_child_reports_for_itself_and_only_if_it_runs_kernels)
{
    load(CHECKER, "4.2.1");
    kernel("k", 0x06FE0001);
    in_child(do_nothing);
    cr_expect_eq(file_count(), 1);
    pthread_t busy; /* holds the lock for much of the time */
    pthread_create(&busy, NULL, run_kernels, NULL);
    pid_t child = in_child(run_one_kernel);
    pthread_join(busy, NULL);
    tool.finalize_library();
    cr_expect(stored_by(child, "end") && !stored_by(child, "finding"));
    cr_expect(json_is_true(json_object_get(stored_by(child, "process"), "forked")));
    cr_expect_eq(json_integer_value(json_object_get(stored_by(child, "totals"), "kernels")), 1);
    cr_expect_eq(json_integer_value(stored("totals", "kernels")), 2001);
}

static void be_killed(void)
{
    for (int i = 0; i < 1000; i++)
        kernel("k", 0x06FE0001);
    raise(SIGKILL);
}

Test(store, a_killed_process_leaves_half_of_each_count_and_no_end)
{
    load(CHECKER, "4.2.1");
    pid_t child = in_child(be_killed);
    cr_expect_null(stored_by(child, "end"));
    cr_expect_eq(json_integer_value(json_object_get(stored_by(child, "finding"), "count")), 512);
    cr_expect_geq(json_integer_value(json_object_get(stored_by(child, "totals"), "events")), 1000);
}

static int sound_kernels;

static void be_killed_with_no_finding(void)
{
    for (int i = 0; i < sound_kernels; i++)
        kernel("k", 0x02000002);
    raise(SIGKILL);
}

Test(store, so_does_one_whose_kernels_are_all_alike_and_sound)
{
    load(CHECKER, "4.2.1");
    for (sound_kernels = 20; sound_kernels < 3000; sound_kernels += sound_kernels / 4) {
        json_t *totals = stored_by(in_child(be_killed_with_no_finding), "totals");
        cr_expect_geq(json_integer_value(json_object_get(totals, "events")), sound_kernels);
    }
}

Test(store, times_are_microseconds_since_1970)
{
    time_t before = time(NULL);
    load(CHECKER, "4.2.1");
    json_int_t seconds = json_integer_value(stored("placement", "time")) / 1000000;
    cr_expect(seconds >= before && seconds <= time(NULL) + 1);
}

static void exit_within_a_kernel(void)
{
    uint64_t id;
    tool.begin_parallel_for("k", 1, &id);
    exit(0);
}

Test(store, an_exit_without_finalize_is_judged_to_the_end)
{
    load(CHECKER, "4.2.1");
    pid_t child = in_child(exit_within_a_kernel);
    cr_expect_not_null(stored_by(child, "end"));
    cr_expect_str_eq(json_string_value(json_object_get(stored_by(child, "finding"), "cause")),
                     "never-ended");
}

Test(store, a_file_size_limit_harms_nobody, .init = cr_redirect_stderr)
{
    load(CHECKER ";" NEXT, "4.2.1");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max});
    for (int i = 0; i < 1000; i++)
        kernel("k", 0x06FE0001);
    tool.finalize_library();
    setrlimit(RLIMIT_FSIZE, &before);
    cr_expect(next->calls.end_parallel_for == 1000 && !stored("end", NULL));
    const char *complaint = strstr(said(), "will be incomplete");
    cr_expect(complaint && !strstr(complaint + 1, "will be incomplete"));
}

Test(store, any_label_stays_json)
{
    static char label[1 << 20];
    memset(label, '"', sizeof label - 1);
    *stpcpy(label, "\xFF\n\\\x1b\xCE\x94") = '"';
    load(CHECKER, "4.2.1");
    kernel(NULL, 1);
    kernel(label, 0x06FE0001);
    const char *text = json_string_value(stored("finding", "label"));
    cr_expect(!strncmp(text, "\xEF\xBF\xBD\n\\\x1b\xCE\x94\"", 9));
    cr_expect_str_eq(text + strlen(text) - 4, "\"...");
}

Test(summary, without_a_directory_the_process_prints_its_verdict, .init = cr_redirect_stderr)
{
    setenv("DEVCHECK_OUT", "", true);
    setenv("DEVCHECK_REPAIR", "maybe", true);
    load(CHECKER, "9.9.9");
    kernel("k", 0x02060001);
    fence("halo\nexchange", 0x02000001);
    tool.finalize_library();
    const char *text = said();
    static const char *const wanted[] = {
        "DEVCHECK_REPAIR='maybe'",
        "warning[fence-without-device]: fence \"halo\\nexchange\", 1 time\n",
        "  reported 0x02000001  Cuda, device 0, instance 1\n",
        "  expected 0x02060001  Cuda, device 3, instance 1\n",
        "unchecked: device-mismatch",
        "0 errors and 1 warning in 4 events",
        "unknown release"};
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        cr_expect(strstr(text, wanted[i]), "no '%s' in %s", wanted[i], text);
    cr_expect_eq(file_count(), 0);
}

Test(summary, it_lists_a_region_never_entered_and_an_unseen_backend, .init = cr_redirect_stderr)
{
    setenv("DEVCHECK_OUT", "", true);
    setenv("DEVCHECK_FORBID_REGION", "slove", true);
    load(CHECKER, "4.2.1");
    kernel("k", 0x07000001);
    tool.finalize_library();
    const char *text = said();
    cr_expect(strstr(text, "unchecked: default-instance: no region \"slove\""), "%s", text);
    cr_expect(strstr(text, "no witness sees the work of the SYCL backend"), "%s", text);
}

Test(summary, it_lists_what_an_old_release_hides, .init = cr_redirect_stderr)
{
    setenv("DEVCHECK_OUT", "", true);
    setenv("DEVCHECK_FORBID_DEFAULT_INSTANCE", "on", true);
    load(CHECKER, "3.4.1");
    kernel("k", 0);
    tool.finalize_library();
    const char *text = said();
    cr_expect(strstr(text, "unchecked: default-instance: Kokkos before 3.5"), "%s", text);
    cr_expect(strstr(text, "unchecked: fence-without-device: Kokkos before 3.6.01"), "%s", text);
}
