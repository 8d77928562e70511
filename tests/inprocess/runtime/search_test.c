/* Finding CUPTI in each way that it gets installed. The version is one that no machine has. */
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "src/inprocess/runtime/cuda/cupti_library.h"

#define MAJOR 40
#define CUPTI "/libcupti.so.40"

static char *empty_library, why_not[256];

static void enter_own_directory(void)
{
    char directory[4096];
    empty_library = realpath("tests/inprocess/runtime/libempty.so", NULL);
    snprintf(directory, sizeof directory, "%s/a b.XXXXXX", getenv("TEST_TMPDIR"));
    cr_assert(empty_library && mkdtemp(directory) && chdir(directory) == 0);
}

static void install(const char *path)
{
    char command[8192];
    snprintf(command, sizeof command, "install -D '%s' '%s'", empty_library, path);
    cr_assert_eq(system(command), 0);
}

static void load(const char *path)
{
    install(path);
    cr_assert(dlopen(path, RTLD_LAZY), "%s", dlerror());
}

static void expect_found(const char *path)
{
    install(path);
    void *library = dc_cupti_library(MAJOR, why_not, sizeof why_not);
    cr_assert(library, "%s: %s", path, why_not);
    cr_assert_eq(library, dlopen(path, RTLD_LAZY | RTLD_NOLOAD), "another was found than %s", path);
}

static void expect_refusal(const char *setting, const char *reason)
{
    setenv("DEVCHECK_CUPTI", setting, 1);
    cr_assert_null(dc_cupti_library(MAJOR, why_not, sizeof why_not));
    cr_assert(strstr(why_not, reason), "%s", why_not);
}

TestSuite(search, .init = enter_own_directory);

Test(search, in_the_toolkit_of_the_loaded_runtime)
{
    setenv("CUDA_HOME", "other", 1);
    install("other/lib64" CUPTI);
    load("cuda/targets/x86_64-linux/lib/libcudart.so.40.0.1");
    expect_found("cuda/extras/CUPTI/lib64" CUPTI);
}

Test(search, beside_a_runtime_that_a_wheel_has_renamed)
{
    load("app.libs/libcudart-0a1b2c3d.so.40");
    expect_found("app.libs" CUPTI);
}

Test(search, in_the_wheel_next_to_the_runtimes)
{
    load("target/nvidia/cuda_runtime/lib/libcudart.so.40");
    expect_found("target/nvidia/cuda_cupti/lib" CUPTI);
}

Test(search, in_the_packages_of_an_extension_with_a_static_runtime)
{
    load("lib/python3.12/site-packages/app/core.so");
    expect_found("lib/python3.12/site-packages/nvidia/cu40/lib" CUPTI);
}

Test(search, prefers_the_programs_own_to_a_newer_one)
{
    setenv("CUDA_HOME", "toolkit", 1);
    install("toolkit/lib64" CUPTI);
    load("lib/python3.12/site-packages/app/core.so");
    expect_found("lib/python3.12/site-packages/nvidia/cuda_cupti/lib/libcupti.so.39");
}

Test(search, under_cuda_home)
{
    setenv("CUDA_HOME", "toolkit", 1);
    expect_found("toolkit/extras/CUPTI/lib64" CUPTI);
}

Test(search, in_a_virtual_environment_and_older_than_the_driver)
{
    setenv("VIRTUAL_ENV", "venv", 1);
    install("venv/lib/libcupti.so.41");
    expect_found("venv/lib/python3.11/site-packages/nvidia/cuda_cupti/lib/libcupti.so.39");
}

Test(search, takes_the_one_that_is_already_loaded)
{
    setenv("CUDA_HOME", "toolkit", 1);
    install("toolkit/lib64" CUPTI);
    load("profiler/libcupti.so.12");
    expect_found("profiler/libcupti.so.12");
}

Test(search, obeys_the_setting_alone)
{
    load("profiler" CUPTI);
    setenv("DEVCHECK_CUPTI", " my tools/renamed.so\r\n", 1);
    expect_found("my tools/renamed.so");
    setenv("DEVCHECK_CUPTI", "toolkit/", 1);
    expect_found("toolkit/lib64" CUPTI);
    expect_refusal("my tools", "no libcupti.so.40 under my tools");
    expect_refusal("./missing.so", "./missing.so");
    expect_refusal(" Off", "is off");
}

Test(search, names_the_remedy)
{
    cr_assert_null(dc_cupti_library(11, why_not, sizeof why_not));
    cr_assert(strstr(why_not, "set CUDA_HOME"));
}
