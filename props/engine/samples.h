/* A property's corpus and dictionary on disk. Each function says on stderr why it fails. */
#ifndef DC_SAMPLES_H
#define DC_SAMPLES_H

#include "src/conform/cases/drive.h"

/* Starts as {0} and owns all that it points to. */
typedef struct {
    dc_tape *tapes;
    char **origins; /* where each came from */
    size_t count;
} dc_tape_list;

void dc_tapes_free(dc_tape_list *list);

/* Adds a file, or each file of a directory in order of name. */
bool dc_tapes_load(dc_tape_list *list, const char *path);

/* Adds a tape written in hexadecimal. */
bool dc_tapes_add_hex(dc_tape_list *list, const char *hex);

/* Adds each token of a dictionary in the format of libFuzzer and AFL++. */
bool dc_tapes_load_dictionary(dc_tape_list *list, const char *path);

/* Writes a tape into `directory` under a name made from its bytes. The caller frees the path. */
char *dc_tape_save(dc_tape tape, const char *directory);

#endif
