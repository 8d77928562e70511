/* The installation around gpu_tests, and temporary directories. */
#ifndef GPU_TESTS_FILES_H
#define GPU_TESTS_FILES_H

#include <limits.h>

#define OBSERVER "libobserver.so"

/* The real path of a file in the installation, which the caller frees. The first gives NULL for
 * one that is missing, and the second refuses to go on. */
char *find_file(const char *from_here);
char *need_file(const char *from_here);

/* As find_file, in any directory. */
char *find_in(const char *directory, const char *from_there);

void make_temporary_directory(char path[PATH_MAX]);
void remove_directory(const char *path);

#endif
