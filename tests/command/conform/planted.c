/* A sound tool, until the variable PLANTED names a fault. */
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ref/devid.h"
#include "src/base/text/escape.h"
#include "src/tool/abi.h"

static const char *fault = "";
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void (*fence)(uint32_t devid);
static uint64_t kernels, open_kernel, depth;
static char last_label[64];
static void *volatile kept;
static bool races, deadlocks; /* looked up once, to keep the callbacks short */

static bool planted(const char *name)
{
    return !strcmp(fault, name);
}

void kokkosp_init_library(int load_sequence, uint64_t version, uint32_t count, void *devices)
{
    (void)load_sequence, (void)version, (void)count, (void)devices;
    const char *named = getenv("PLANTED");
    fault = named ? named : "";
    races = planted("counter");
    if (races)
        kernels = UINT64_C(1) << 40; /* a counter may start anywhere */
    deadlocks = planted("deadlock");
    if (planted("locale"))
        setlocale(LC_ALL, "");
    if (planted("directory") && (mkdir("within", 0700) || chdir("within")))
        abort();
    if (planted("handler"))
        signal(SIGUSR1, SIG_IGN);
    if (planted("slow"))
        usleep(300000);
    if (planted("quits")) {
        puts("planted: goodbye");
        exit(0);
    }
    const char *file = getenv("PLANTED_NEEDS");
    if (file && access(file, R_OK)) {
        fputs("planted: cannot read my settings\n", stderr);
        exit(7);
    }
}

void kokkosp_parse_args(int argc, char **argv)
{
    if (argc == 3 && !strcmp(argv[1], "--fault"))
        fault = strdup(argv[2]);
}

void kokkosp_request_tool_settings(uint32_t count, dc_tool_settings *settings)
{
    (void)count;
    settings->requires_global_fencing = false;
}

void kokkosp_provide_tool_programming_interface(uint32_t count, dc_tool_interface interface)
{
    (void)count;
    fence = interface.fence;
}

void kokkosp_begin_parallel_for(const char *label, uint32_t devid, uint64_t *id)
{
    if (races) {
        *id = ++kernels;
        return;
    }
    pthread_mutex_lock(&lock);
    *id = ++kernels;
    *stpncpy(last_label, label, sizeof last_label - 1) = '\0';
    if (kernels <= 4)
        printf("kernel on device %u\n", planted("raw-id") ? devid : dc_devid_unpack(devid).device);
    pthread_mutex_unlock(&lock);
}

void kokkosp_end_parallel_for(uint64_t id)
{
    (void)id;
}

/* With the fault "stack", an end is taken for that of the latest begin, on whatever thread. */
void kokkosp_begin_parallel_reduce(const char *label, uint32_t devid, uint64_t *id)
{
    kokkosp_begin_parallel_for(label, devid, id);
    if (planted("stack"))
        *id = ++open_kernel;
    if (planted("leak"))
        kept = malloc(16);
}

void kokkosp_end_parallel_reduce(uint64_t id)
{
    if (planted("stack") && id != open_kernel--)
        abort();
}

void kokkosp_begin_fence(const char *label, uint32_t devid, uint64_t *id)
{
    if (races)
        return;
    (void)label, (void)devid;
    pthread_mutex_lock(&lock);
    *id = 0;
    pthread_mutex_unlock(&lock);
}

void kokkosp_end_fence(uint64_t id)
{
    (void)id;
}

void kokkosp_push_profile_region(const char *label)
{
    (void)label;
    pthread_mutex_lock(&lock);
    if (++depth > 512 && planted("depth"))
        abort();
    pthread_mutex_unlock(&lock);
}

void kokkosp_pop_profile_region(void)
{
    pthread_mutex_lock(&lock);
    depth--;
    pthread_mutex_unlock(&lock);
}

void kokkosp_allocate_data(dc_space space, const char *label, const void *data, uint64_t size)
{
    (void)label, (void)data, (void)size;
    if (deadlocks && fence && !strcmp(space.name, "OpenACCSpace")) {
        pthread_mutex_lock(&lock);
        fence(0);
        pthread_mutex_unlock(&lock);
    }
}

void kokkosp_profile_event(const char *label)
{
    if (planted("rand"))
        rand();
    if (planted("exit"))
        exit(0);
    if (planted("null"))
        *(volatile char *)kept = 1;
    while (planted("spin"))
        kept = NULL;
    while (planted("flood"))
        printf("%4096s\n", label);
    while (planted("hoard"))
        kept = memset(malloc(1 << 24), 1, 1 << 24);
}

void kokkosp_finalize_library(void)
{
    FILE *file = fopen("planted.json", "w");
    if (!file && planted("must-write"))
        abort();
    if (!file)
        return;
    fputs("{\"last\": \"", file);
    if (planted("json"))
        fputs(last_label, file);
    else
        dc_escape_print(file, DC_FOR_JSON, last_label);
    fputs("\"}\n", file);
    fclose(file);
}
