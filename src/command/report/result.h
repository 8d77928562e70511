/* What only `devcheck run` knows of a job. It is kept beside the processes' files. */
#ifndef DC_RESULT_H
#define DC_RESULT_H

#include "src/command/report/job.h"

#define DC_RESULT_FILE "run.json"

/* Numbers are DC_NONE where they do not apply. */
typedef struct {
    const char *job;      /* NULL if the checker was loaded by hand */
    const char *program;  /* the command's first word; the others may hold secrets */
    int64_t virtual_gpus; /* how many were asked for */
    int64_t status;       /* the command's, or 128 plus its signal; absent until it ends */
    int64_t signal;
    int64_t files; /* how many the processes had left by then */
} dc_result;

extern const dc_result dc_no_result;

/* False after a message. */
bool dc_result_save(const dc_result *result, const char *directory);

/* The texts belong to `job`, and a damaged file becomes one of its problems. */
dc_result dc_result_load(dc_stored_job *job, const char *directory);

#endif
