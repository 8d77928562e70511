#include "src/command/bind/bind.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "src/base/system/launched.h"
#include "src/base/text/hash.h"
#include "src/command/bind/starter.h"

/* The launcher's name for this job, or else the daemon that started the ranks. Hashed, to fit any
 * identity into a socket's name. */
static uint64_t job_identity(void)
{
    dc_launch_name launch = dc_launched_as();
    if (*launch.text)
        return dc_hash_text(DC_HASH_START, launch.text);
    dc_ranks ranks = dc_launched_ranks();
    pid_t starter = ranks.source ? dc_starter_find(ranks.source) : getpid();
    return dc_hash_bytes(DC_HASH_START, &starter, sizeof starter);
}

bool dc_bind_claim(const dc_node *node, const dc_visible_gpu *gpu, uint32_t seat)
{
    /* By UUID where there is one: under a cgroup, every task's GPU is number 0. */
    const char *uuid = gpu->gpu == DC_NONE ? "" : node->gpus[gpu->gpu].uuid;
    uint64_t sum = job_identity();
    if (*uuid && gpu->tile == DC_NONE)
        sum = dc_hash_text(sum, uuid);
    else
        sum = dc_hash_bytes(dc_hash_bytes(sum, &gpu->gpu, sizeof gpu->gpu), gpu->name.start,
                            gpu->name.length);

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
