/* Whether all of a job was seen. A job of which anything is lost is never clean. All pure. */
#ifndef DC_JOB_COMPLETE_H
#define DC_JOB_COMPLETE_H

#include "ref/job/job.h"

/* How a process's file ends. A number that it does not give is DC_NONE. */
typedef struct {
    bool is_forked, has_totals;
    bool ends;                               /* its last line is an end */
    int64_t findings_stated, findings_found; /* the lines of that kind */
    int64_t lines_stated;                    /* by that end */
    int64_t lines_found;                     /* before it */
} dc_job_file;

typedef enum {
    DC_FILE_WHOLE,
    DC_FILE_UNFINISHED,
    DC_FILE_LACKS_TOTALS,
    DC_FILE_LACKS_LINES
} dc_job_file_state;

dc_job_file_state dc_job_judge_file(const dc_job_file *file);

/* What `devcheck run` knew of one run, and what has been found of it. */
typedef struct {
    bool has_result; /* if not, the checker was loaded by hand */
    int64_t status, signal;
    int64_t files_left, files_found;
    bool was_emptied;
    bool wants_virtual_gpus, wants_simulation;
    bool has_virtual_gpus, has_simulation; /* in any process */
    bool has_work_not_virtual, has_work_not_simulated;
} dc_job_run;

enum {
    DC_LOSS_NO_STATUS = 1,
    DC_LOSS_SIGNAL = 2,
    DC_LOSS_FILES = 4,
    DC_LOSS_EMPTIED = 8,
    DC_LOSS_NOT_VIRTUAL = 16,
    DC_LOSS_NOT_SIMULATED = 32,
};

/* DC_LOSS bits. */
unsigned dc_job_judge_run(const dc_job_run *run);

typedef enum {
    DC_LAUNCH_WHOLE,
    DC_LAUNCH_LACKS_RANKS,
    DC_LAUNCH_SIZE_UNKNOWN, /* the highest ranks could be lost unseen */
    DC_LAUNCH_ONE_TASK,     /* `run` was started inside it, and saw only its own task */
} dc_job_launch_state;

dc_job_launch_state dc_job_judge_launch(const dc_job_launch *launch);

/* Whether `--require witness` and `--forbid-default-instance`, where they were given, were met. */
bool dc_job_meets_requests(const dc_job *job, const dc_leniency *leniency,
                           const dc_job_rule_state rules[DC_RULE_LIMIT]);

/* Whether the lack of an error is a pass: nothing is lost, some rule was checked, and so was what
 * the options of the run asked for. `losses` counts all that the functions above found, and what
 * could not be read. */
bool dc_job_may_pass(const dc_job *job, const dc_leniency *leniency,
                     const dc_job_rule_state rules[DC_RULE_LIMIT], size_t losses);

#endif
