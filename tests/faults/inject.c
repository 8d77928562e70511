/* Preloaded, fails the FAULT_AT-th allocation, open or write (FAULT_KIND) made on behalf of a
 * libdevcheck library, and then makes the file FAULT_FIRED. The kind "kill" ends the process
 * halfway through a write. The application's own calls never fail. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static const char *kind, *fired_path;
static atomic_long countdown;
static FILE *(*real_fopen)(const char *, const char *);
static _Thread_local __attribute__((tls_model("initial-exec"))) bool looking;

__attribute__((constructor)) static void start(void)
{
    void *frame;
    backtrace(&frame, 1); /* its first call loads the unwinder */
    const char *at = getenv("FAULT_AT");
    countdown = at ? strtol(at, NULL, 10) : 0;
    fired_path = getenv("FAULT_FIRED");
    kind = getenv("FAULT_KIND");
}

/* A stand-in GPU runtime ends the process when its own memory runs out, whoever has called it. */
static bool called_by_devcheck(void)
{
    void *frames[64];
    bool is_ours = false, is_stand_ins = false;
    looking = true;
    for (int i = 0, count = backtrace(frames, 64); i < count && !is_ours && !is_stand_ins; i++) {
        Dl_info where;
        const char *name = dladdr(frames[i], &where) ? basename(where.dli_fname) : "";
        is_ours = strstr(name, "libdevcheck");
        is_stand_ins = strstr(name, "libcu") || strstr(name, "libamdhip");
    }
    looking = false;
    return is_ours;
}

static bool fails(const char *this_kind, int error)
{
    if (!kind || looking || strcmp(kind, this_kind) || countdown <= 0 || !called_by_devcheck() ||
        --countdown != 0)
        return false;
    close((int)syscall(SYS_openat, AT_FDCWD, fired_path, O_WRONLY | O_CREAT, 0666));
    errno = error;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
void *malloc(size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __libc_realloc(old, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __libc_memalign(alignment, size);
}

void *mmap(void *at, size_t size, int protection, int flags, int descriptor, off_t offset)
{
    if (fails("allocation", ENOMEM))
        return MAP_FAILED;
    return (void *)syscall(SYS_mmap, at, size, protection, flags, descriptor, offset);
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return fails("open", EMFILE) ? -1 : (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

FILE *fopen(const char *path, const char *mode)
{
    if (!real_fopen)
        *(void **)&real_fopen = dlsym(RTLD_NEXT, "fopen");
    if (fails("open", EMFILE))
        return NULL;
    /* A stream's writes do not come through write(), so it gets a full disk instead. */
    return real_fopen(*mode != 'r' && fails("write", ENOSPC) ? "/dev/full" : path, mode);
}

ssize_t write(int descriptor, const void *bytes, size_t size)
{
    if (fails("kill", 0)) {
        syscall(SYS_write, descriptor, bytes, size / 2);
        raise(SIGKILL);
    }
    return fails("write", ENOSPC) ? -1 : syscall(SYS_write, descriptor, bytes, size);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
