/* The settings property under a fuzzing engine's signals, with a stand-in for Kokkos. */
#include <criterion/criterion.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gpu_tests/tour/fuzzer/properties.h"
#include "gpu_tests/tour/player.h"
#include "ref/release.h"
#include "src/conform/cases/drive.h"

bool properties_show_cases;

static int fatal_signal;
static volatile int *signals_handled; /* shared with the property's children */

tour_build tour_describe(void)
{
    return (tour_build){.version = DC_VERSION(4, 6, 1)};
}

int tour_device_count(void)
{
    return 4;
}

int tour_initialize(char **arguments)
{
    (void)arguments;
    if (fatal_signal) {
        raise(fatal_signal);
        _exit(1);
    }
    /* Several, so that one finds the parent waiting. */
    for (int i = 0; i < 20; i++) {
        usleep(1000);
        kill(getppid(), SIGALRM);
    }
    return 0;
}

static void count_signal(int number)
{
    (void)number;
    ++*signals_handled;
}

/* As libFuzzer does, without SA_RESTART. */
static void handle(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = count_signal}, NULL);
}

static void share_counter(void)
{
    signals_handled =
        mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert(signals_handled != MAP_FAILED);
}

static void expect_agreement(const uint8_t *tape, size_t size)
{
    dc_case *c = dc_case_new();
    dc_case_play(c, (dc_tape){tape, size, 0});
    dc_property_kokkos_settings.run(c);
    dc_case_result result = dc_case_judged(c);
    cr_expect_eq(result.checks, 1);
    cr_expect_null(result.file);
    dc_case_free(c);
}

TestSuite(settings, .init = share_counter);

Test(settings, a_kokkos_that_stops_is_no_crash_of_the_fuzzer)
{
    static const uint8_t device_id_is_x[] = {1, 0, 0, 0, 0, 0, 0, 0, 16, 0, 0, 0};
    static const int fatal[] = {SIGABRT, SIGFPE, SIGSEGV};
    for (size_t i = 0; i < DC_COUNT(fatal); i++) {
        handle(fatal_signal = fatal[i]);
        expect_agreement(device_id_is_x, sizeof device_id_is_x);
    }
    cr_expect_eq(*signals_handled, 0);
}

Test(settings, an_alarm_is_no_stop_of_kokkos)
{
    handle(SIGALRM);
    expect_agreement(NULL, 0);
    cr_expect_gt(*signals_handled, 0);
}
