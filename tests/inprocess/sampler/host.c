/* Plays Kokkos from a script: `host TOOL.so WORD...`. Kernels are on Cuda device 3.
 *
 *   N          N kernels, labelled by their number      loop=N   N rounds of five labels
 *   LABEL:     one kernel with that label               nest=N   N kernels within each other
 *   reduce     one reduction                            others   a region, an allocation, a fence
 *   rand       prints rand(), seeded before start-up    fork     the rest runs in a child too
 *   cd=DIR     changes directory                        old      first: no fence is provided
 *   start      one more Kokkos starts                   end      one ends
 *   exit       without finalising                       serial   later kernels are Serial's
 *   ns=N       later kernels launch for N ns on the stand-in for CUPTI; -1 for not at all
 *   alarm=US   a signal's handler finalises and exits   forever  launches until the end
 *   hang       says so, and waits for a signal          leave    the main thread ends alone */
#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/conform/player/player.h"

static uint32_t devid = 0x02060001;
static void *library;
static void (*launch_on_gpu)(long nanoseconds);
static long kernel_ns;

static void call(dc_callback callback, const char *label, const char *text, uint64_t number,
                 dc_slot *slot)
{
    /* NOLINTNEXTLINE(bugprone-signal-handler): that it is safe is what is tested */
    dc_player_deliver(&(dc_tool_call){.callback = callback, .text = text, .number = number}, label,
                      slot);
}

static void fence(uint32_t word)
{
    printf("fence %#x\n", word);
}

static void second_fence(uint32_t word)
{
    printf("second fence %#x\n", word);
}

/* These two are called apart from the player, whose own answers the tests could not see. */
static void start(void (*its_fence)(uint32_t))
{
    __typeof__(kokkosp_request_tool_settings) *ask =
        dlsym(library, "kokkosp_request_tool_settings");
    __typeof__(kokkosp_provide_tool_programming_interface) *provide =
        dlsym(library, "kokkosp_provide_tool_programming_interface");
    dc_tool_settings settings = {.requires_global_fencing = true};
    call(DC_ON_init_library, NULL, NULL, 20211015, NULL);
    ask(1, &settings);
    if (settings.requires_global_fencing)
        puts("fencing every kernel");
    if (its_fence)
        provide(1, (dc_tool_interface){.fence = its_fence});
}

static void end(void)
{
    call(DC_ON_finalize_library, NULL, NULL, 0, NULL);
}

static void launch(const char *label, long within)
{
    dc_slot slot;
    errno = EDOM;
    call(DC_ON_begin_parallel_for, label, NULL, devid, &slot);
    if (errno != EDOM)
        puts("errno changed");
    if (launch_on_gpu)
        launch_on_gpu(kernel_ns);
    if (within > 0)
        launch(label, within - 1);
    call(DC_ON_end_parallel_for, NULL, NULL, 0, &slot);
}

static void launch_numbered(long count)
{
    static long number;
    char label[32];
    for (; count > 0; count--) {
        snprintf(label, sizeof label, "%ld", ++number);
        launch(label, 0);
    }
}

static void raise_others(void)
{
    dc_slot slot;
    call(DC_ON_push_profile_region, "solve", NULL, 0, NULL);
    call(DC_ON_allocate_data, "grid", "Cuda", 4096, NULL);
    call(DC_ON_begin_fence, "halo", NULL, devid, &slot);
    call(DC_ON_end_fence, NULL, NULL, 0, &slot);
    call(DC_ON_pop_profile_region, NULL, NULL, 0, NULL);
}

static void end_in_handler(int number)
{
    (void)number;
    end();
    _exit(0);
}

/* It spends its time in the sampler and in the heap, for a signal to find it in either. */
static void launch_for_ever(void)
{
    for (;;) {
        launch_numbered(1);
        void *volatile block = malloc(5000);
        free(block);
    }
}

static bool perform_on_process(const char *word, const char *value)
{
    if (!strncmp(word, "cd=", 3)) {
        puts(chdir(value) ? "no such directory" : "moved");
    } else if (!strcmp(word, "rand")) {
        printf("rand %d\n", rand());
    } else if (!strcmp(word, "fork")) {
        if (fork())
            wait(NULL);
    } else if (!strcmp(word, "start")) {
        start(second_fence);
    } else if (!strcmp(word, "end")) {
        end();
    } else if (!strcmp(word, "exit")) {
        puts("done");
        exit(0);
    } else if (!strncmp(word, "alarm=", 6)) {
        signal(SIGALRM, end_in_handler);
        ualarm((useconds_t)strtol(value, NULL, 10), 0);
    } else if (!strcmp(word, "hang")) {
        puts("hanging");
        pause();
    } else if (!strcmp(word, "leave")) {
        puts("done");
        pthread_exit(NULL);
    } else {
        return false;
    }
    return true;
}

static void perform(char *word)
{
    static const char *const labels[] = {"set", "copy", "scale", "add", "triad"};
    const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : word;
    long count = strtol(value, NULL, 10);
    dc_slot slot;
    if (word[strlen(word) - 1] == ':') {
        word[strlen(word) - 1] = '\0';
        launch(word, 0);
    } else if (!strncmp(word, "loop=", 5)) {
        for (long i = 0; i < 5 * count; i++)
            launch(labels[i % 5], 0);
    } else if (!strncmp(word, "nest=", 5)) {
        launch("nested", count - 1);
    } else if (!strcmp(word, "reduce")) {
        call(DC_ON_begin_parallel_reduce, "sum", NULL, devid, &slot);
        call(DC_ON_end_parallel_reduce, NULL, NULL, 0, &slot);
    } else if (!strcmp(word, "others")) {
        raise_others();
    } else if (!strcmp(word, "serial")) {
        devid = 1;
    } else if (!strncmp(word, "ns=", 3)) {
        *(void **)&launch_on_gpu = dlsym(RTLD_DEFAULT, "stand_in_launch");
        kernel_ns = count;
    } else if (!strcmp(word, "forever")) {
        launch_for_ever();
    } else if (!perform_on_process(word, value)) {
        launch_numbered(count);
    }
}

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
    srand(12345);
    library = argc > 2 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", argc > 2 ? dlerror() : "usage: host TOOL.so WORD...");
        return 2;
    }
    dc_player_bind(library);
    dc_player_load(&(dc_call_list){0}, NULL);
    start(strcmp(argv[2], "old") ? fence : NULL);
    for (int i = 2; i < argc; i++)
        perform(argv[i]);
    end();
    dlclose(library);
    puts("done");
    return 0;
}
