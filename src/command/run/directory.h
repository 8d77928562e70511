/* Gives a job a directory of its own. */
#ifndef DC_RUN_DIRECTORY_H
#define DC_RUN_DIRECTORY_H

#include <stdbool.h>
#include <stddef.h>

#define DC_RUN_RESULT_FILE "run.json"

typedef struct {
    char text[32];
} dc_job_name;

/* The time and a random part, such as 20250614-093012-5f3a9c. */
dc_job_name dc_job_name_new(void);

/* Makes `wanted` with its parents, or with NULL a new directory where ranks on other nodes are
 * likely to reach it, and creates run.json in it, so that no second job can. Returns its absolute
 * path, which the caller frees; NULL, after a message, if it is unusable or holds another run. */
char *dc_directory_claim(const char *wanted, const char *job);

size_t dc_directory_count_records(const char *path);

/* Removes run.json. With `is_ours`, for a directory that was made for this job alone, also the
 * processes' files, and the directory unless something else has been put there. */
void dc_directory_give_up(const char *path, bool is_ours);

#endif
