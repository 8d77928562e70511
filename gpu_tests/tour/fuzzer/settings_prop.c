#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu_tests/tour/fuzzer/properties.h"
#include "gpu_tests/tour/player.h"
#include "ref/assign.h"
#include "src/base/text/format.h"

#define SETTINGS_MAX 6
#define STOPPED (-1)

typedef enum {
    NUMBER,
    NUMBERS,
    MAPPING,
    SWITCH,
    CTEST_GROUP /* no value of its own, but all that CTest would set */
} value_kind;

static const struct {
    const char *name;
    value_kind kind;
} known_settings[] = {
    {"KOKKOS_DEVICE_ID", NUMBER},
    {"--kokkos-device-id", NUMBER},
    {"KOKKOS_VISIBLE_DEVICES", NUMBERS},
    {"KOKKOS_MAP_DEVICE_ID_BY", MAPPING},
    {"--kokkos-map-device-id-by", MAPPING},
    {"MV2_COMM_WORLD_LOCAL_RANK", NUMBER},
    {"MPI_LOCALRANKID", NUMBER},
    {"PMI_LOCAL_RANK", NUMBER},
    {"PALS_LOCAL_RANKID", NUMBER},
    {"KOKKOS_NUM_DEVICES", NUMBER},
    {"KOKKOS_SKIP_DEVICE", NUMBER},
    {"--kokkos-num-devices", NUMBERS},
    {"--device-id", NUMBER},
    {"--kokkos-device-idx", NUMBER},
    {"KOKKOS_NUM_THREADS", NUMBER},
    {"--kokkos-num-threads", NUMBER},
    {"KOKKOS_DISABLE_WARNINGS", SWITCH},
    {"--kokkos-disable-warnings", SWITCH},
    {"KOKKOS_TUNE_INTERNALS", SWITCH},
    {"CTEST_KOKKOS_DEVICE_TYPE", CTEST_GROUP},
    {"SLURM_LOCALID", NUMBER},
    {"OMPI_COMM_WORLD_LOCAL_RANK", NUMBER},
};

typedef struct {
    char text[SETTINGS_MAX][128];
    size_t variable_count, argument_count;
    char *variables[SETTINGS_MAX + 4], *arguments[SETTINGS_MAX + 2]; /* each ends with NULL */
} launch;

#define DRAW_FROM(c, name, choices) (choices)[dc_draw(c, name, DC_COUNT(choices) - 1)]

static const char *draw_number(dc_case *c)
{
    static const char *const numbers[] = {
        "0", "1",   "2",   "3",  "1",   "2",  "4",          "7",
        "",  "-1",  "+1",  " 2", "01",  "2x", "4294967297", "99999999999999999999",
        "x", "0x1", "1.9", "3 ", "1,2", "1",  "2",          "3"};
    return DRAW_FROM(c, "number", numbers);
}

static void draw_value(dc_case *c, value_kind kind, char *text, size_t size)
{
    static const char *const separators[] = {",", " ", ", ", ",,", ";", "-", ","};
    static const char *const mappings[] = {"mpi_rank", "random", "RANDOM", "", "mpi_rank"};
    static const char *const switches[] = {"1", "0", "true", "NO", "on", "", "2", "yes"};
    if (kind == MAPPING)
        dc_append(text, size, "%s", DRAW_FROM(c, "mapping", mappings));
    else if (kind == SWITCH)
        dc_append(text, size, "%s", DRAW_FROM(c, "switch", switches));
    else
        dc_append(text, size, "%s", kind == CTEST_GROUP ? "gpus" : draw_number(c));
    for (size_t count = 1; kind == NUMBERS && dc_draw_more(c, "entries", count, 4); count++) {
        dc_append(text, size, "%s", DRAW_FROM(c, "separator", separators));
        dc_append(text, size, "%s", draw_number(c));
    }
}

static void draw_launch(dc_case *c, launch *out)
{
    bool is_set[DC_COUNT(known_settings)] = {false};
    *out = (launch){.argument_count = 1, .arguments = {"./app"}};
    for (size_t i = 0; dc_draw_more(c, "settings", i, SETTINGS_MAX); i++) {
        size_t which = dc_draw(c, "setting", DC_COUNT(known_settings) - 1);
        char *text = out->text[i];
        DC_APPEND_TO(out->text[i], "%s=", known_settings[which].name);
        draw_value(c, known_settings[which].kind, text, sizeof out->text[i]);
        if (*text == '-') {
            out->arguments[out->argument_count++] = text;
        } else if (!is_set[which]) {
            is_set[which] = true;
            out->variables[out->variable_count++] = text;
            if (known_settings[which].kind == CTEST_GROUP) {
                out->variables[out->variable_count++] = "CTEST_RESOURCE_GROUP_COUNT=2";
                out->variables[out->variable_count++] = "CTEST_RESOURCE_GROUP_1=gpus";
                out->variables[out->variable_count++] = "CTEST_RESOURCE_GROUP_1_GPUS=id:2,slots:1";
            }
        }
    }
}

static void print_launch(const launch *drawn)
{
    printf("    env");
    for (size_t i = 0; i < drawn->variable_count; i++)
        printf(" '%s'", drawn->variables[i]);
    for (size_t i = 0; i < drawn->argument_count; i++)
        printf(" '%s'", drawn->arguments[i]);
    putchar('\n');
}

static _Noreturn void answer(launch *drawn, int pipe_in)
{
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Kokkos may be right to die here, and an engine's handler would save that as a crash. */
    for (int signal_number = 1; signal_number < NSIG; signal_number++)
        signal(signal_number, SIG_DFL);
    for (size_t i = 0; drawn && i < drawn->variable_count; i++)
        putenv(drawn->variables[i]);
    int number = drawn ? tour_initialize(drawn->arguments) : tour_device_count();
    _exit(write(pipe_in, &number, sizeof number) != sizeof number);
}

/* The device that Kokkos takes in a new process, or STOPPED. With no launch, the device count. */
static int ask_child(launch *drawn, pid_t *pid)
{
    int ends[2], number;
    fflush(NULL);
    if (pipe(ends) != 0 || (*pid = fork()) < 0)
        err(2, "cannot start a process");
    if (*pid == 0)
        answer(drawn, ends[1]);
    close(ends[1]);
    /* libFuzzer's timer interrupts calls that wait. */
    if (TEMP_FAILURE_RETRY(read(ends[0], &number, sizeof number)) != sizeof number)
        number = STOPPED;
    close(ends[0]);
    TEMP_FAILURE_RETRY(waitpid(*pid, NULL, 0));
    return number;
}

static void print_outcome(const char *who, int ordinal)
{
    if (ordinal == STOPPED)
        printf("  %s stops.\n", who);
    else
        printf("  %s takes device %d.\n", who, ordinal);
}

DC_PROPERTY(kokkos_settings, 50)
{
    static int device_count;
    pid_t pid;
    if (device_count == 0)
        device_count = ask_child(NULL, &pid);
    if (device_count <= 0)
        errx(3, "Kokkos's runtime has no device");

    launch drawn;
    draw_launch(c, &drawn);
    int taken = ask_child(&drawn, &pid);
    dc_release release = dc_release_detect(0, dc_release_spell(tour_describe().version).text);
    dc_process process = {(const char *const *)drawn.variables,
                          (const char *const *)drawn.arguments + 1, (uint32_t)pid};
    dc_assignment expected = dc_assign_kokkos(release, &process, device_count);
    if (expected.reasons.outcome == DC_UNDECIDED) {
        dc_discard(c);
        return;
    }
    int foretold = expected.reasons.outcome == DC_STOPS ? STOPPED : expected.ordinal;
    if (properties_show_cases) {
        print_launch(&drawn);
        putchar('\n');
        print_outcome("Real Kokkos", taken);
        print_outcome("By the reference it", foretold);
    }
    DC_CHECK(c, taken == foretold);
}
