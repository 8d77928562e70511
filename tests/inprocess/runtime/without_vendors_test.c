/* A build that found no vendor's headers, in a process that has a GPU runtime all the same. */
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ref/devid.h"
#include "src/inprocess/runtime/witnesses.h"

static dc_gpus gpus;

static void load_empty_library(const char *soname)
{
    char path[4096];
    char *empty_library = realpath("tests/inprocess/runtime/libempty.so", NULL);
    snprintf(path, sizeof path, "%s/%s", getenv("TEST_TMPDIR"), soname);
    cr_assert(empty_library && symlink(empty_library, path) == 0 && dlopen(path, RTLD_LAZY));
    free(empty_library);
}

static void expect_remedy(uint32_t type, const char *soname, const char *variable)
{
    load_empty_library(soname);
    dc_witnesses_start(DC_WATCH_ALL);
    dc_witness_state witness = dc_witnesses_state(dc_runtime_of_type(type));
    cr_assert(witness.is_loaded && witness.watching == DC_WATCH_NOTHING);
    cr_assert(strstr(witness.why_not, variable), "%s", witness.why_not);
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    cr_assert(gpus.count == 0 && gpus.failed && strstr(gpus.why_none, variable) &&
              !dc_gpus_select(&gpus, 0));
}

Test(without_vendors, cuda)
{
    expect_remedy(DC_TYPE_CUDA, "libcuda.so.1", "CUDA_HOME");
}

Test(without_vendors, hip)
{
    expect_remedy(DC_TYPE_HIP, "libamdhip64.so.6", "ROCM_PATH");
}

Test(without_vendors, a_runtime_that_lists_no_gpus_is_not_called_absent)
{
    load_empty_library("libomptarget.so.14");
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    cr_assert_str_eq(gpus.why_none,
                     "the OpenMP target runtime does not name the hardware of its devices");
}
