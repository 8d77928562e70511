/* The driver reads its mask once, so each is tried in a child. */
#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu_tests/sim/contract/contract.h"
#include "src/inprocess/runtime/gpus.h"

typedef struct {
    cudaError_t error;
    int count;
    dc_gpus gpus;
} view;

static view *seen; /* shared with the child */

static void look_through(const char *mask)
{
    *seen = (view){.error = cudaErrorUnknown};
    pid_t child = fork();
    if (child == 0) {
        if (mask ? setenv("CUDA_VISIBLE_DEVICES", mask, 1) : unsetenv("CUDA_VISIBLE_DEVICES"))
            _exit(1);
        seen->error = cudaGetDeviceCount(&seen->count);
        dc_gpus_list(DC_GPUS_IF_LOADED, &seen->gpus);
        const char *after = getenv("CUDA_VISIBLE_DEVICES");
        _exit(mask && (!after || strcmp(after, mask) != 0));
    }
    int status = -1;
    waitpid(child, &status, 0);
    OK(status);
}

static void expect_gpus(const char *mask, int count, const dc_gpu *first)
{
    look_through(mask);
    if (!OK(seen->error) || !EXPECT(seen->count, count) || !EXPECT(seen->gpus.count, count) ||
        !OK(strcmp(seen->gpus.gpus[0].uuid, first->uuid)) ||
        !OK(strcmp(seen->gpus.gpus[0].pci, first->pci)))
        printf("  with the mask '%s'\n", mask);
}

static void expect_error(const char *mask, cudaError_t error)
{
    look_through(mask);
    if (!EXPECT(seen->error, error) || !EXPECT(seen->gpus.count, 0))
        printf("  with the mask '%s'\n", mask);
}

static char text[128];
#define MASK(...) (snprintf(text, sizeof text, __VA_ARGS__), text)

static void check_indices(const dc_gpus *all)
{
    const char *const first_only[] = {"0", "0,-1", "0,abc", "+0", " 0", "0x"};
    for (size_t i = 0; i < sizeof first_only / sizeof *first_only; i++)
        expect_gpus(first_only[i], 1, &all->gpus[0]);
    const char *const none[] = {"", "-1,0", ",0", "all"};
    for (size_t i = 0; i < sizeof none / sizeof *none; i++)
        expect_error(none[i], cudaErrorNoDevice);
    expect_gpus(MASK("0,%u", all->count), 1, &all->gpus[0]);
    expect_error(MASK("%u,0", all->count), cudaErrorNoDevice);
    expect_error("0,0", cudaErrorInvalidDevice);
    if (all->count > 1)
        expect_gpus(MASK("%u,0", all->count - 1), 2, &all->gpus[all->count - 1]);
}

static void check_uuids(const dc_gpu *gpu)
{
    expect_gpus(gpu->uuid, 1, gpu);
    expect_gpus(MASK("%.12s", gpu->uuid), 1, gpu);
    expect_error(MASK("%s,%s", gpu->uuid, gpu->uuid), cudaErrorInvalidDevice);
    expect_error("GPU-", cudaErrorNoDevice);
    for (char *c = MASK("%s", gpu->uuid); *c; c++)
        *c = (char)toupper((unsigned char)*c);
    expect_gpus(text, 1, gpu);
}

int check_masks(void)
{
    seen = mmap(NULL, sizeof *seen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (seen == MAP_FAILED)
        err(1, "mmap");
    static dc_gpus all;
    look_through(NULL);
    all = seen->gpus;
    if (all.count == 0)
        return 0;
    check_indices(&all);
    check_uuids(&all.gpus[all.count - 1]);
    look_through(getenv("CUDA_VISIBLE_DEVICES"));
    return seen->error ? 0 : seen->count;
}
