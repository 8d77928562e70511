#include "props/sampler/start.h"

#include <stdlib.h>

#include "src/inprocess/sampler/sampler.h"
#include "src/inprocess/tool/chain.h"

dc_begin_callback *const sampler_begin[] = {
    kokkosp_begin_parallel_for, kokkosp_begin_parallel_reduce, kokkosp_begin_parallel_scan};
dc_end_callback *const sampler_end[] = {kokkosp_end_parallel_for, kokkosp_end_parallel_reduce,
                                        kokkosp_end_parallel_scan};

void start_sampler(const char *const texts[DC_SAMPLE_VARIABLES], const dc_tool *child)
{
    for (int i = 0; i < DC_SAMPLE_VARIABLES; i++)
        texts[i] ? setenv(dc_sample_names[i], texts[i], 1) : unsetenv(dc_sample_names[i]);
    unsetenv("KOKKOS_TOOLS_LIBS");
    unsetenv("KOKKOS_PROFILE_LIBRARY");
    dc_sampler_forget();
    dc_next = *child;
    kokkosp_init_library(0, 20211015, 0, NULL);
}
