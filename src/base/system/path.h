/* Paths and directories. Thread-safe, and nothing here allocates. Each function returns false, with
 * errno set, if it fails. */
#ifndef DC_PATH_H
#define DC_PATH_H

#include <limits.h>
#include <stdbool.h>

/* `path` as it will still read after a change of directory. It need not exist, and links stay. */
bool dc_path_absolute(const char *path, char out[PATH_MAX]);

/* As `mkdir -p`, except that a file in the place of the last directory shows only in its use. */
bool dc_path_make_directories(const char *directory);

#endif
