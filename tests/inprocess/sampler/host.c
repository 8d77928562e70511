/* Plays Kokkos from a script: `host TOOL.so WORD...`. Kernels are on Cuda device 3.
 *
 *   N          N kernels, labelled by their number      loop=N   N rounds of five labels
 *   LABEL:     one kernel with that label               nest=N   N kernels within each other
 *   reduce     one reduction                            others   a region, an allocation, a fence
 *   rand       prints rand(), seeded before start-up    fork     the rest runs in a child too
 *   cd=DIR     changes directory                        old      first: no fence is provided */
#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/inprocess/tool/table.h"

enum {
    DEVID = 0x02060001
};

static dc_tool tool;

static void fence(uint32_t devid)
{
    printf("fence %#x\n", devid);
}

static void launch(const char *label, long within)
{
    uint64_t id = 0;
    errno = EDOM;
    tool.begin_parallel_for(label, DEVID, &id);
    if (errno != EDOM)
        puts("errno changed");
    if (within > 0)
        launch(label, within - 1);
    tool.end_parallel_for(id);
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
    uint64_t id = 0;
    tool.push_profile_region("solve");
    tool.allocate_data((dc_space){"Cuda"}, "grid", &id, 4096);
    tool.begin_fence("halo", DEVID, &id);
    tool.end_fence(id);
    tool.pop_profile_region();
}

static void perform(char *word)
{
    static const char *const labels[] = {"set", "copy", "scale", "add", "triad"};
    const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : word;
    long count = strtol(value, NULL, 10);
    uint64_t id = 0;
    if (word[strlen(word) - 1] == ':') {
        word[strlen(word) - 1] = '\0';
        launch(word, 0);
    } else if (!strncmp(word, "loop=", 5)) {
        for (long i = 0; i < 5 * count; i++)
            launch(labels[i % 5], 0);
    } else if (!strncmp(word, "nest=", 5)) {
        launch("nested", count - 1);
    } else if (!strncmp(word, "cd=", 3)) {
        puts(chdir(value) ? "no such directory" : "moved");
    } else if (!strcmp(word, "reduce")) {
        tool.begin_parallel_reduce("sum", DEVID, &id);
        tool.end_parallel_reduce(id);
    } else if (!strcmp(word, "others")) {
        raise_others();
    } else if (!strcmp(word, "rand")) {
        printf("rand %d\n", rand());
    } else if (!strcmp(word, "fork")) {
        if (fork())
            wait(NULL);
    } else {
        launch_numbered(count);
    }
}

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
    srand(12345);
    void *library = argc > 2 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", argc > 2 ? dlerror() : "usage: host TOOL.so WORD...");
        return 2;
    }
    dc_tool_bind(library, &tool);
    dc_tool_settings settings = {.requires_global_fencing = true};
    tool.init_library(0, 20211015, 0, NULL);
    tool.request_tool_settings(1, &settings);
    if (settings.requires_global_fencing)
        puts("fencing every kernel");
    if (strcmp(argv[2], "old"))
        tool.provide_tool_programming_interface(1, (dc_tool_interface){.fence = fence});
    for (int i = 2; i < argc; i++)
        perform(argv[i]);
    tool.finalize_library();
    dlclose(library);
    puts("done");
    return 0;
}
