/* Gives meaning to the records of one process's file. */
#ifndef DC_REPORT_RECORD_H
#define DC_REPORT_RECORD_H

#include "src/command/report/job.h"

/* Start with {job} and the rest zero. */
typedef struct {
    dc_stored_job *job;
    json_t *seen; /* the things whose last record has been read */
    bool has_totals, has_gpus;
    int64_t interface_version;
    dc_numbers contexts;
    /* The record in hand, and the first of its keys that was missing or wrong. */
    json_t *record;
    const char *bad_key;
} dc_records;

/* Adds a process to the job from its first record. False, with bad_key set, if that is wrong. */
bool dc_records_open(dc_records *records, const char *file, json_t *record);

/* Takes the other records from the last to the first, because the last about a thing stands. */
bool dc_records_take(dc_records *records, json_t *record);

void dc_records_close(dc_records *records);

#endif
