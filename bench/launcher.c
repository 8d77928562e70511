/* Plays Kokkos in a tight loop: `launcher TOOL.so PAIRS` begins and ends so many kernels, and
 * prints the resident memory in KiB after the first thousandth of them and after all. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/inprocess/tool/table.h"

static long resident_kib(void)
{
    char line[256];
    long kib = -1;
    FILE *status = fopen("/proc/self/status", "re");
    while (status && fgets(line, sizeof line, status))
        if (!strncmp(line, "RssAnon:", strlen("RssAnon:")))
            kib = strtol(line + strlen("RssAnon:"), NULL, 10);
    if (status)
        fclose(status);
    return kib;
}

static void launch(dc_begin_callback *begin, dc_end_callback *end, long pairs)
{
    for (long i = 0; i < pairs; i++) {
        uint64_t id = 0;
        begin("triad", 0x02000001, &id);
        end(id);
    }
}

int main(int argc, char **argv)
{
    void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", argc == 3 ? dlerror() : "usage: launcher TOOL.so PAIRS");
        return 2;
    }
    dc_tool tool;
    dc_tool_bind(library, &tool);
    if (!tool.begin_parallel_for || !tool.end_parallel_for) {
        fprintf(stderr, "%s has no callbacks for parallel_for\n", argv[1]);
        return 2;
    }
    if (tool.init_library)
        tool.init_library(0, 20211015, 0, NULL);
    if (tool.request_tool_settings)
        tool.request_tool_settings(1, &(dc_tool_settings){.requires_global_fencing = true});

    long pairs = strtol(argv[2], NULL, 10);
    launch(tool.begin_parallel_for, tool.end_parallel_for, pairs / 1000);
    long early = resident_kib();
    launch(tool.begin_parallel_for, tool.end_parallel_for, pairs - pairs / 1000);
    printf("resident %ld %ld\n", early, resident_kib());
    if (tool.finalize_library)
        tool.finalize_library();
    return 0;
}
