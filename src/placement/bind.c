#include "src/placement/bind.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* FNV-1a, to fit any identity into a socket's name. */
static uint64_t digest(uint64_t sum, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return sum;
}

/* The launcher's name for this job step, or else the daemon that started the ranks. */
static uint64_t job_identity(void)
{
    static const char *const steps[] = {"PMIX_NAMESPACE", "PALS_APID", "FLUX_JOB_ID",
                                        "SLURM_STEP_ID"};
    const dc_process process = {.environment = (const char *const *)environ};
    const dc_launcher *launcher = dc_launcher_ranks(&process).launcher;
    uint64_t sum = UINT64_C(0xcbf29ce484222325);
    bool named = false;
    for (size_t i = 0; i < DC_COUNT(steps); i++) {
        const char *entry = dc_process_find(&process, steps[i]);
        if (entry)
            sum = digest(sum, entry, strlen(entry));
        named |= entry != NULL;
    }
    const char *allocation = dc_process_find(&process, "SLURM_JOB_ID");
    if (allocation)
        sum = digest(sum, allocation, strlen(allocation));
    /* MPICH names no step, so a name that it passes on is an outer launcher's. */
    pid_t parent = !launcher                                    ? getpid()
                   : !named || !strcmp(launcher->name, "mpich") ? getppid()
                                                                : 0;
    return digest(sum, &parent, sizeof parent);
}

bool dc_bind_claim(const dc_node *node, const dc_visible_gpu *gpu, uint32_t seat)
{
    /* By UUID where there is one: under a cgroup, every task's GPU is number 0. */
    const char *uuid = gpu->gpu == DC_NONE ? "" : node->gpus[gpu->gpu].uuid;
    uint64_t sum = job_identity();
    if (*uuid && gpu->tile == DC_NONE)
        sum = digest(sum, uuid, strlen(uuid));
    else
        sum = digest(digest(sum, &gpu->gpu, sizeof gpu->gpu), gpu->name.start, gpu->name.length);

    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1,
             "devcheck-bind/%u/%016" PRIx64 "/%u", (unsigned)getuid(), sum, seat);
    socklen_t size =
        (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1));
    int holder = socket(AF_UNIX, SOCK_STREAM, 0);
    if (holder < 0)
        return true; /* nobody can tell, so the preference stands */
    bool taken = bind(holder, (struct sockaddr *)&address, size) != 0 && errno == EADDRINUSE;
    /* Out of the way of the low descriptors that scripts redirect. */
    if (taken || fcntl(holder, F_DUPFD, 100) >= 0)
        close(holder);
    return !taken;
}

bool dc_bind_mask(dc_vendor vendor, const dc_visible_gpu *gpu)
{
    char *value;
    if ((gpu->name.length ? asprintf(&value, "%.*s", (int)gpu->name.length, gpu->name.start)
                          : asprintf(&value, "%d", gpu->gpu)) < 0)
        return false;
    for (size_t i = 0; i < DC_MASK_COUNT; i++)
        unsetenv(dc_masks[i]);
    bool set = setenv(dc_masks[vendor], value, 1) == 0;
    free(value);
    return set;
}

dc_cpus dc_bind_own_cpus(void)
{
    dc_cpus cpus = {{0}};
    cpu_set_t sets[DC_CPUS_MAX / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof sets, sets) == 0)
        for (uint32_t cpu = 0; cpu < DC_CPUS_MAX; cpu++)
            if (CPU_ISSET_S(cpu, sizeof sets, sets))
                dc_cpus_add(&cpus, cpu);
    return cpus;
}
