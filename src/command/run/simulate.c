#include "src/command/run/simulate.h"

#include <gnu/libc-version.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/utsname.h>

#include "ref/status.h"
#include "src/base/text/terminal.h"
#include "src/command/run/library.h"
#include "src/command/run/word.h"

#define NOT_BUILT "; the stand-ins for CUDA are built only where the CUDA toolkit is found"

/* With an auditor, glibc sets static thread-local storage aside before it has seen the program's
 * libraries, and leaves too little for those of an allocator such as jemalloc. */
#define SPARE_STORAGE "glibc.rtld.optional_static_tls=8192"

const char *dc_simulate_parse(const char *text, dc_simulated_node *node)
{
    static const char *const vendors[] = {"cuda", "hip"};
    char vendor[8], digits[8];
    int end = 0;
    *node = (dc_simulated_node){0};
    if (sscanf(text, " %7[A-Za-z] : %7[0-9] %n", vendor, digits, &end) == 2 && !text[end])
        for (size_t i = 0; i < DC_COUNT(vendors); i++)
            if (!strcasecmp(vendor, vendors[i]))
                *node = (dc_simulated_node){vendors[i], (unsigned)strtoul(digits, NULL, 10)};
    if (!node->vendor)
        return "write cuda:N or hip:N, where N is the number of GPUs";
    if (node->count < 1 || node->count > DC_SIMULATE_GPUS_MAX)
        return "the number of simulated GPUs must be from 1 to 128";
    return NULL;
}

static void put_first(const char *variable, const char *entry)
{
    const char *rest = getenv(variable);
    dc_word_export(variable,
                   dc_word_format("%s%s%s", entry, rest && *rest ? ":" : "", rest ? rest : ""));
}

/* Before glibc 2.35 an auditor sends lazily bound calls through code that loses x8, the
 * register with the address of a large result (glibc's bug 26643). */
bool dc_simulate_must_bind_now(const char *machine, const char *glibc)
{
    return !strcmp(machine, "aarch64") && strverscmp(glibc, "2.35") < 0;
}

static const char *use_library(const char *library, unsigned count)
{
    if (strchr(library, ':'))
        return "the loader cannot load " DC_SIMULATE_LIBRARY " from a path with a colon";
    put_first("LD_AUDIT", library);
    put_first("GLIBC_TUNABLES", SPARE_STORAGE);
    struct utsname system;
    if (uname(&system) == 0 && dc_simulate_must_bind_now(system.machine, gnu_get_libc_version()))
        setenv("LD_BIND_NOW", "1", 1);
    dc_word_export("DEVCHECK_SIM_GPUS", dc_word_format("%u", count));
    setenv("DEVCHECK_SIM_NODE", "host", 0);
    return NULL;
}

const char *dc_simulate_prepare(const char *directory, dc_simulated_node node)
{
    char path[PATH_MAX], library[PATH_MAX];
    snprintf(path, sizeof path, "%s/sim/%s/" DC_SIMULATE_LIBRARY, directory, node.vendor);
    if (!realpath(path, library))
        return DC_SIMULATE_LIBRARY " is missing" NOT_BUILT;
    return use_library(library, node.count);
}

bool dc_simulate_prepare_own(dc_simulated_node node)
{
    char installed[32], package[32];
    snprintf(installed, sizeof installed, "lib/devcheck/sim/%s", node.vendor);
    snprintf(package, sizeof package, "src/sim/%s", node.vendor);
    char *library = dc_library_find(installed, package, DC_SIMULATE_LIBRARY,
                                    strcmp(node.vendor, "cuda") ? "" : NOT_BUILT);
    const char *problem = library ? use_library(library, node.count) : NULL;
    if (problem)
        dc_say("%s", problem);
    bool done = library && !problem;
    free(library);
    return done;
}
