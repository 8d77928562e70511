/* JSON from a command that a launcher may start many times over. */
#ifndef DC_CLI_RANK_FILE_H
#define DC_CLI_RANK_FILE_H

#include <jansson.h>

#include "ref/launcher.h"

/* Writes one line, so that the documents of several ranks make JSON Lines. In a job of several
 * ranks, a file's name gets the rank's number. False after a message. */
bool dc_save_for_rank(const json_t *document, const char *path, const dc_ranks *ranks);

#endif
