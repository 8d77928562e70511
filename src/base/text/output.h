/* Output files that a reader sees whole or not at all. For one thread. */
#ifndef DC_OUTPUT_H
#define DC_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Opens a file beside `path`, which takes its place when it is closed. "-" is standard output. A
 * device, a pipe, or a file in a directory that we cannot write is written where it is. NULL, after
 * a message, if it cannot be opened. */
FILE *dc_output_open(const char *path);

/* For lines that someone may read as they come. */
FILE *dc_output_open_in_place(const char *path);

/* False, after a message, if anything written to `file` was lost; the old file then stays. */
bool dc_output_close(FILE *file, const char *path);

#endif
