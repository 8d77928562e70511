#include "src/command/run/program.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Constants lie near the front of a program, and gigabytes of debugging data behind them. */
#define SEARCHED_BYTES ((size_t)512 << 20)

static bool is_executable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static int open_program(const char *word)
{
    const char *rest = strchr(word, '/') ? NULL : getenv("PATH");
    while (rest && *rest) {
        char path[PATH_MAX];
        size_t length = strcspn(rest, ":");
        snprintf(path, sizeof path, "%.*s/%s", (int)length, rest, word);
        if (is_executable(path))
            return open(path, O_RDONLY | O_CLOEXEC);
        rest += length + (rest[length] == ':');
    }
    return is_executable(word) ? open(word, O_RDONLY | O_CLOEXEC) : -1;
}

bool dc_program_exists(const char *word)
{
    int file = open_program(word);
    if (file >= 0)
        close(file);
    return file >= 0;
}

/* Whether `word` names a compiled program that holds one of `marks`, which end with NULL. */
static bool holds(const char *word, const char *const *marks)
{
    int file = open_program(word);
    if (file < 0)
        return false;
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    size = size < SEARCHED_BYTES ? size : SEARCHED_BYTES;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return false;
    bool found = false;
    for (bool is_elf = !strncmp(bytes, ELFMAG, SELFMAG); is_elf && *marks && !found; marks++)
        found = memmem(bytes, size, *marks, strlen(*marks)) != NULL;
    munmap(bytes, size);
    return found;
}

bool dc_program_has_new_kokkos(char *const *words)
{
    /* A piece of a message where it is linked statically, and else the name of its library. */
    static const char *const marks[] = {"' and 'KOKKOS_TOOLS_LIBS=", "libkokkoscore.so.4",
                                        "libkokkoscore.so.5", NULL};
    for (; *words; words++)
        if (strcmp(basename(*words), "devcheck") && holds(*words, marks)) /* we hold them too */
            return true;
    return false;
}

bool dc_program_has_open_mpi_5(char *const *words)
{
    /* From version 5, mpirun is a front for prterun. */
    static const char *const marks[] = {"prterun", NULL};
    for (; *words; words++)
        if (!strncmp(basename(*words), "mpirun", 6) || !strncmp(basename(*words), "mpiexec", 7))
            return holds(*words, marks);
    return holds("mpirun", marks);
}
