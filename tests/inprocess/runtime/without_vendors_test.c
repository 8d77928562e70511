/* A build that found no vendor's headers, in a process that has a GPU runtime all the same. */
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "src/inprocess/runtime/gpus.h"
#include "src/inprocess/runtime/witness.h"

static void expect_remedy(const char *soname, const char *variable)
{
    static dc_gpus gpus;
    char path[4096];
    char *empty_library = realpath("tests/inprocess/runtime/libempty.so", NULL);
    snprintf(path, sizeof path, "%s/%s", getenv("TEST_TMPDIR"), soname);
    cr_assert(empty_library && symlink(empty_library, path) == 0 && dlopen(path, RTLD_LAZY));
    free(empty_library);

    dc_witness witness = dc_witness_start(NULL);
    cr_assert_str_eq(witness.name, "none");
    cr_assert(strstr(witness.why_not, variable), "%s", witness.why_not);
    dc_gpus_list(DC_GPUS_IF_LOADED, &gpus);
    cr_assert(gpus.count == 0 && strstr(gpus.why_none, variable) && !dc_gpus_select(&gpus, 0));
}

Test(without_vendors, cuda)
{
    expect_remedy("libcuda.so.1", "CUDA_HOME");
}

Test(without_vendors, hip)
{
    expect_remedy("libamdhip64.so.6", "ROCM_PATH");
}
