/* A text file as people save it. Thread-safe. */
#ifndef DC_FILE_H
#define DC_FILE_H

#include <stddef.h>

#define DC_FILE_MAX (16 << 20)

/* The whole file ("-" is standard input) as a new string of *size bytes, which may include NULs.
 * NULL, after a message, if it cannot be read or is larger than DC_FILE_MAX. */
char *dc_file_read(const char *path, size_t *size);

/* The same with no byte-order mark and with "\n" for every line end. UTF-16 that has its mark
 * becomes UTF-8. */
char *dc_file_load(const char *path, size_t *size);

#endif
