/* Finds the ids in a line of some tool's log. Pure. */
#ifndef DC_LOG_H
#define DC_LOG_H

#include <stddef.h>

#include "ref/devid.h"

/* Any bytes. Start with `next` 0. */
typedef struct {
    const char *text;
    size_t length;
    size_t next; /* just past the id last found */
} dc_log_line;

#define DC_LOG_PIECE 65536 /* the most of a line that is held at once */
#define DC_LOG_CONTEXT 64  /* enough to hold the word before a number, and more than any id */

/* Where to cut a full piece so that no id is split. */
size_t dc_log_piece_end(const dc_log_line *piece);

bool dc_log_mentions_fence(const dc_log_line *line);

/* A number counts if the word before it says that it is an id, or if it has an id's shape. */
bool dc_log_next_id(dc_log_line *line, dc_dialect dialect, bool is_fence, uint32_t *out);

#endif
