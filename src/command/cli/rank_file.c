#include "src/command/cli/rank_file.h"

#include <stdlib.h>
#include <string.h>

#include "src/command/cli/command.h"

bool dc_save_for_rank(const json_t *document, const char *path, const dc_ranks *ranks)
{
    bool own_file = ranks->world_size != 1 && ranks->world_rank != DC_NONE && strcmp(path, "-") &&
                    strncmp(path, "/dev/", strlen("/dev/"));
    char *numbered = NULL;
    if (own_file && asprintf(&numbered, "%s.%d", path, ranks->world_rank) < 0)
        dc_refuse("out of memory");
    path = own_file ? numbered : path;
    FILE *file = dc_output_open(path);
    if (file) {
        json_dumpf(document, file, DC_JSON_SAFE);
        fputc('\n', file);
    }
    bool saved = file && dc_output_close(file, path);
    free(numbered);
    return saved;
}
