#include "src/base/system/claims.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "src/base/system/launched.h"
#include "src/base/system/proc.h"
#include "src/base/text/hash.h"
#include "src/base/text/terminal.h"

#define CLAIMS_MAX 1024    /* past this, the oldest go */
#define LAUNCH_SECONDS 600 /* a launch's ranks start within this time of each other */
#define UNSEEN_SECONDS                                                                             \
    (7 * 86400) /* for a claim from another container, whose end is never seen                     \
                 */
#define LOCK_MILLISECONDS 10000

typedef struct {
    uint64_t launch, gpu;
    uint64_t pid_namespace, started;
    int64_t time;
    int32_t pid, local_rank;
    int64_t local_size;
} claim;

struct dc_claims {
    int descriptor;
    claim own;
    size_t count;
    claim others[CLAIMS_MAX]; /* oldest first */
    bool is_running[CLAIMS_MAX];
};

dc_claims_file dc_claims_path(void)
{
    dc_claims_file file = {""};
    const char *chosen = getenv("DEVCHECK_CLAIMS");
    if (chosen && *chosen)
        DC_APPEND_TO(file.text, "%s", chosen);
    else
        DC_APPEND_TO(file.text, "/dev/shm/devcheck-claims-1.%u", (unsigned)geteuid());
    return file;
}

/* A holder that has been stopped must not stop every later rank. */
static bool lock(int descriptor)
{
    for (int waited = 0; flock(descriptor, LOCK_EX | LOCK_NB) != 0; waited++) {
        if (errno != EWOULDBLOCK || waited == LOCK_MILLISECONDS)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}

/* Anyone can create files there, so one that is not plainly ours is left alone. */
static int open_locked(void)
{
    int descriptor = open(dc_claims_path().text, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    struct stat file;
    if (descriptor < 0)
        return -1;
    bool is_ours = fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
                   file.st_uid == geteuid() && file.st_nlink == 1 &&
                   (size_t)file.st_size % sizeof(claim) == 0;
    if (is_ours && lock(descriptor))
        return descriptor;
    int error = is_ours ? errno : EEXIST;
    close(descriptor);
    errno = error;
    return -1;
}

static claim describe_self(const dc_process *process, const dc_ranks *ranks, bool is_alone)
{
    claim own = {.pid = getpid(),
                 .local_rank = ranks->local_rank,
                 .local_size = ranks->local_size,
                 .time = time(NULL)};
    dc_proc_status status;
    struct stat pid_namespace;
    if (dc_proc_read_status(own.pid, &status))
        own.started = status.started;
    if (stat("/proc/self/ns/pid", &pid_namespace) == 0)
        own.pid_namespace = pid_namespace.st_ino;

    dc_launch_name name = dc_launched_name_of(process);
    if (!*name.text)
        name = dc_launched_starter_of(own.pid, process);
    if (is_alone || !*name.text)
        own.launch = dc_hash_bytes(DC_HASH_START, &own, sizeof own);
    else
        own.launch = dc_hash_text(DC_HASH_START, name.text);
    return own;
}

static bool is_running(const claim *other, const claim *own)
{
    dc_proc_status status;
    return other->pid_namespace == own->pid_namespace && dc_proc_read_status(other->pid, &status) &&
           status.started == other->started;
}

static bool is_same_rank(const claim *a, const claim *b)
{
    return a->launch == b->launch && a->local_rank == b->local_rank;
}

static void drop_stale(dc_claims *claims)
{
    const claim *own = &claims->own;
    /* A rank that comes a second time starts the launch's next program. */
    bool starts_again = false;
    for (size_t i = 0; i < claims->count; i++)
        starts_again |= is_same_rank(&claims->others[i], own);
    size_t kept = 0;
    for (size_t i = 0; i < claims->count; i++) {
        const claim *other = &claims->others[i];
        bool is_seen = other->pid_namespace == own->pid_namespace, runs = is_running(other, own);
        bool is_recent = own->time - other->time < (is_seen ? LAUNCH_SECONDS : UNSEEN_SECONDS);
        bool is_over = !is_recent || (starts_again && other->launch == own->launch);
        if (runs ? other->pid == own->pid : is_over)
            continue;
        claims->is_running[kept] = runs;
        claims->others[kept++] = *other;
    }
    claims->count = kept;
}

dc_claims *dc_claims_open(const dc_process *process, const dc_ranks *ranks, bool is_alone)
{
    dc_claims *claims = malloc(sizeof *claims);
    if (!claims)
        return NULL;
    claims->own = describe_self(process, ranks, is_alone);
    claims->descriptor = open_locked();
    if (claims->descriptor < 0) {
        free(claims);
        return NULL;
    }
    ssize_t size = pread(claims->descriptor, claims->others, sizeof claims->others, 0);
    claims->count = size > 0 ? (size_t)size / sizeof(claim) : 0;
    drop_stale(claims);
    return claims;
}

uint64_t dc_claims_key(const dc_gpu_identity *gpu)
{
    uint64_t key = dc_hash_text(dc_hash_text(DC_HASH_START, gpu->uuid), gpu->pci);
    /* Under a cgroup every task's GPU is number 0, so that counts only where nothing else will. */
    return dc_gpu_needs_number(gpu) ? dc_hash_bytes(key, &gpu->number, sizeof gpu->number) : key;
}

void dc_claims_count(const dc_claims *claims, uint64_t key, dc_choice_gpu *gpu)
{
    for (size_t i = 0; claims && i < claims->count; i++) {
        const claim *other = &claims->others[i];
        if (other->gpu != key)
            continue;
        if (is_same_rank(other, &claims->own))
            gpu->same_rank += claims->is_running[i];
        else if (other->launch != claims->own.launch)
            gpu->foreign += claims->is_running[i];
        else if (claims->is_running[i])
            gpu->running++;
        else /* one of another size was of an earlier launch with the same name */
            gpu->ended += other->local_size == claims->own.local_size;
    }
}

/* Makes room by dropping the oldest claim whose process is not known to run, or else the oldest. */
static void drop_one(dc_claims *claims)
{
    const bool *ended = memchr(claims->is_running, false, claims->count);
    size_t index = ended ? (size_t)(ended - claims->is_running) : 0;
    memmove(&claims->others[index], &claims->others[index + 1],
            (--claims->count - index) * sizeof(claim));
}

void dc_claims_close(dc_claims *claims, uint64_t key)
{
    if (!claims)
        return;
    if (claims->count == CLAIMS_MAX)
        drop_one(claims);
    claims->own.gpu = key;
    if (key != DC_NO_GPU_KEY)
        claims->others[claims->count++] = claims->own;
    size_t size = claims->count * sizeof(claim);
    if (!dc_write_all(claims->descriptor, (const char *)claims->others, size))
        size = 0; /* a part of a claim would spoil the file for good */
    if (ftruncate(claims->descriptor, (off_t)size) != 0 || (size == 0 && claims->count > 0))
        dc_say("warning: the claim on the GPU cannot be recorded, so another process may take it");
    flock(claims->descriptor, LOCK_UN); /* a child forked meanwhile has the descriptor too */
    close(claims->descriptor);
    free(claims);
}
