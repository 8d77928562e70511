/* An NVML of one card whose lists of processes a test gives it, in NVML_COMPUTE and NVML_MPS. With
 * NVML_MIG_INSTANCES, the card is cut into that many. A handle is 1 more than its number. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SUCCESS = 0,
    NOT_FOUND = 6,
    INSUFFICIENT_SIZE = 7
};

typedef struct {
    unsigned pid;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
} process_info;

static size_t count_instances(void)
{
    const char *count = getenv("NVML_MIG_INSTANCES");
    return count ? strtoul(count, NULL, 10) : 0;
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

/* It leaves a thread behind, as a driver may. */
int nvmlInit_v2(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, idle, NULL) == 0)
        pthread_detach(thread);
    return SUCCESS;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = 1;
    return SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, size_t *card)
{
    *card = index + 1;
    return SUCCESS;
}

int nvmlDeviceGetUUID(size_t gpu, char *uuid, unsigned size)
{
    snprintf(uuid, size, "%s-%zu", count_instances() ? "MIG" : "GPU", gpu - 1);
    return SUCCESS;
}

int nvmlDeviceGetMigMode(size_t card, unsigned *current, unsigned *pending)
{
    *current = *pending = card && count_instances() > 0;
    return SUCCESS;
}

int nvmlDeviceGetMaxMigDeviceCount(size_t card, unsigned *count)
{
    *count = card ? 16 : 0;
    return SUCCESS;
}

int nvmlDeviceGetMigDeviceHandleByIndex(size_t card, unsigned index, size_t *instance)
{
    *instance = index + 1;
    return card && index < count_instances() ? SUCCESS : NOT_FOUND;
}

static int list(char *words, size_t gpu, unsigned *count, process_info *out)
{
    unsigned room = *count;
    for (*count = 0; words && *words;) {
        size_t on = strtoul(words, &words, 10);
        process_info process = {.pid = (unsigned)strtoul(words + 1, &words, 10)};
        process.bytes = strtoull(words + 1, &words, 10) << 20;
        if (on + 1 == gpu && ++*count <= room)
            out[*count - 1] = process;
    }
    return *count <= room ? SUCCESS : INSUFFICIENT_SIZE;
}

int nvmlDeviceGetComputeRunningProcesses_v2(size_t gpu, unsigned *count, process_info *out)
{
    return list(getenv("NVML_COMPUTE"), gpu, count, out);
}

int nvmlDeviceGetMPSComputeRunningProcesses_v2(size_t gpu, unsigned *count, process_info *out)
{
    return list(getenv("NVML_MPS"), gpu, count, out);
}
